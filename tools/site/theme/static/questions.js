// A choice opens the fold below its question. The replies themselves need no script.
{
  function unfold(question) {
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
    if (next?.matches(".fold") && !earlier?.matches(".question")) next.open = true;
  }

  for (const question of document.querySelectorAll(".question")) {
    question.addEventListener("change", () => unfold(question));
    addEventListener("pageshow", () => unfold(question)); // Back brings the choices back
  }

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
