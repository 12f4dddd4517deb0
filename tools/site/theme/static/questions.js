// A choice opens the fold below its question. The replies themselves need no script.
{
  function unfold(question, restoring) {
    const answered = (q) => q.querySelector(":checked");
    let next = question;
    while (next?.matches(".question, .code")) {
      if (next.matches(".question") && !answered(next)) return; // two may share one fold
      next = next.nextElementSibling;
    }
    let earlier = question.previousElementSibling;
    while (earlier?.matches(".question") && answered(earlier)) {
      earlier = earlier.previousElementSibling;
    }
    if (restoring && next?.matches(".closed-again")) return;
    if (next?.matches(".fold") && !earlier?.matches(".question")) next.open = true;
  }

  for (const question of document.querySelectorAll(".question")) {
    question.addEventListener("change", () => unfold(question));
    addEventListener("pageshow", () => unfold(question, true)); // Back brings the choices back
  }

  // An arrow key would choose each option that it passes. Let it move the focus, and Space choose.
  addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    if (!step || event.altKey || event.metaKey || !event.target.matches(".question input")) return;
    event.preventDefault();
    const radios = [...event.target.closest(".question").querySelectorAll("input")];
    radios.at((radios.indexOf(event.target) + step) % radios.length).focus();
  });

  // Paper cannot be unfolded.
  let opened = [];
  addEventListener("beforeprint", () => {
    opened = [...document.querySelectorAll(".fold:not([open])")];
    for (const fold of opened) fold.open = true;
  });
  addEventListener("afterprint", () => {
    for (const fold of opened) fold.open = false;
  });
}
