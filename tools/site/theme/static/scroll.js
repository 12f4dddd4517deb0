// Let the keyboard reach each box that scrolls, and no box that does not.
{
  const observer = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
      else target.removeAttribute("tabindex");
      if (!target.isConnected) observer.unobserve(target);
    }
  });
  const watch = (within) =>
    within.querySelectorAll("pre, table, .scroll").forEach((box) => observer.observe(box));
  watch(document);
  addEventListener("redrawn", (event) => watch(event.target));
}
