// Fit each slide to its sheet, and then hand the deck to reveal.js.
{
  const scaleOf = (svg) => {
    const { width, height } = svg.viewBox.baseVal;
    return Math.min(svg.clientWidth / width, svg.clientHeight / height);
  };

  for (const content of document.querySelectorAll(".content")) {
    // A long line makes its own listing smaller, and leaves the words beside it large.
    for (const pre of content.querySelectorAll("pre")) {
      pre.style.fontSize = "40px";
      const fitting = (38.5 * pre.clientWidth) / pre.scrollWidth;
      pre.style.fontSize = `min(0.9em, ${fitting < 16 ? 22 : fitting}px)`;
      if (fitting < 16) pre.style.setProperty("white-space", "pre-wrap", "important"); // too long for that
    }
    const svg = content.querySelector("figure svg");
    if (svg) {
      // A tall figure is larger with its words beside it, and a wide one with them below.
      const below = scaleOf(svg);
      content.classList.add("beside");
      content.classList.toggle("beside", scaleOf(svg) > below * 1.05);
    }
    fitText(content, svg ? 24 : content.querySelector(".hunk") ? 28 : 34, 10);
  }
  addEventListener("redrawn", ({ target }) => fitText(target.closest(".content"), 24, 10));

  // A control keeps the arrow keys while it has the focus. A clicker's keys always turn the slide.
  const control = () => document.activeElement.closest(".knobs :is(input, select)");
  // A menu needs only Up and Down, and lets go of those too once something is picked from its list.
  let stepping = false;
  function release(event) {
    const sideways = ["ArrowLeft", "ArrowRight"].includes(event.key) && control()?.options;
    stepping = ["ArrowUp", "ArrowDown"].includes(event.key) && !event.altKey;
    if (control() && (sideways || ["PageDown", "PageUp"].includes(event.key))) {
      event.preventDefault();
      control().blur();
    }
  }
  addEventListener("keydown", release, true);
  addEventListener("pointerdown", () => (stepping = false));
  addEventListener("change", ({ target }) => target.options && !stepping && target.blur());
  addEventListener("pointerup", ({ target }) => target.matches("input") && target.blur());
  addEventListener("keyup", ({ key }) => key === "Escape" && control()?.blur());

  document.getElementById("deck").classList.add("reveal");
  Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    center: false,
    hash: true,
    transition: "none",
    slideNumber: "c/t",
    controls: matchMedia("(pointer: coarse)").matches,
    scrollActivationWidth: null,
    keyboardCondition: () => !control(),
    plugins: [RevealNotes],
  });
}
