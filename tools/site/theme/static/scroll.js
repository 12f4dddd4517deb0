// A figure is shown whole. If its labels are then too small, a tap or its button enlarges it.
// And the keyboard can reach each box that scrolls, and no box that does not.
{
  // It outlives a figure that an explorer redraws.
  const holderOf = (figure) => figure.closest(".frame") ?? figure;

  function reachable(box) {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }

  function offerToEnlarge(box) {
    const figure = box.parentElement;
    const size = (name) => figure.style.getPropertyValue(name);
    const shrunk = box.clientWidth > 0 && box.clientWidth < size("--width") * size("--least");
    figure.classList.toggle("shrunk", shrunk);
    if (!shrunk) return;
    let button = figure.querySelector(".enlarge");
    if (!button) box.after((button = Object.assign(document.createElement("button"), { className: "enlarge" })));
    button.textContent = holderOf(figure).matches(".enlarged") ? "Show the whole picture" : "Enlarge the picture";
  }

  addEventListener("click", ({ target, clientX }) => {
    const figure = target.closest(".shrunk :is(.scroll, .enlarge)")?.parentElement;
    if (!figure) return;
    const box = figure.querySelector(".scroll");
    const across = box.contains(target) ? (clientX - box.getBoundingClientRect().left) / box.clientWidth : 0;
    holderOf(figure).classList.toggle("enlarged");
    box.scrollLeft = across * box.scrollWidth - box.clientWidth / 2;
    offerToEnlarge(box);
    reachable(box);
  });

  const observer = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (!target.isConnected) observer.unobserve(target);
      else if (target.matches(".scroll") && !target.closest(".sheet")) offerToEnlarge(target);
    }
    for (const { target } of entries) reachable(target);
  });
  const watch = (within) =>
    within.querySelectorAll("pre, table, .scroll").forEach((box) => observer.observe(box));
  watch(document);
  addEventListener("redrawn", (event) => watch(event.target));
}
