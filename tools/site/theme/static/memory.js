// What a reader has done in each lesson, kept in this browser. Without storage, nothing is kept.
{
  // Two sites on one host, as on GitHub Pages, share their storage.
  const root = new URL(document.documentElement.dataset.content_root, location);
  const keyOf = (stem) => `five-prs ${root.pathname} ${stem}`;
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];

  function recall(stem) {
    let kept;
    try {
      kept = JSON.parse(localStorage[keyOf(stem)]);
    } catch {} // there is none, or it is blocked or damaged
    const { choices, folds, knobs, place, scrolled } = kept ?? {};
    return { choices: { ...choices }, folds: { ...folds }, knobs: { ...knobs }, place, scrolled };
  }

  let forgotten = false;
  function keep(stem, change) {
    const kept = recall(stem); // again each time, as another tab may have added to it
    change(kept);
    try {
      if (!forgotten) localStorage[keyOf(stem)] = JSON.stringify(kept);
      return true;
    } catch {
      return false;
    }
  }

  function offerToForget(stems) {
    const offer = document.querySelector(".afresh");
    offer.hidden = false;
    offer.querySelector("button").onclick = () => {
      if (!confirm("Forget your choices, settings and place? Work in the browser edition stays.")) return;
      forgotten = true;
      for (const stem of stems) localStorage.removeItem(keyOf(stem));
      history.replaceState(null, "", location.pathname);
      for (const radio of all("[type=radio]")) radio.checked = false; // or Firefox puts them back
      scrollTo(0, 0);
      location.reload();
    };
  }

  // Things are known by their names and words, so that a newer build gives none a wrong value.
  function named(elements, nameOf) {
    const names = new Map();
    for (const element of elements) {
      let name = nameOf(element);
      while (names.has(name)) name += "+";
      names.set(name, element);
    }
    return names;
  }
  const foldName = (fold) => fold.id || `${fold.closest("section").id} ${fold.firstElementChild.textContent}`;
  const knobName = (knob) => `${knob.closest("section")?.id ?? ""} ${knob.closest("label").firstElementChild.textContent}`;
  const stopsOf = (knob) => (knob.options ? [...knob.options].map((o) => o.text) : JSON.parse(knob.dataset.stops));
  const indexName = (knob) => (knob.options ? "selectedIndex" : "value");

  function rememberKnobs(kept, note) {
    for (const [name, knob] of named(all(".knobs :is(input, select)"), knobName)) {
      const stop = stopsOf(knob).indexOf(kept.knobs[name]);
      if (stop >= 0) {
        knob[indexName(knob)] = stop;
        knob.dispatchEvent(new Event("input", { bubbles: true }));
      }
      const chosen = () => stopsOf(knob)[knob[indexName(knob)]];
      knob.addEventListener("change", () => note(({ knobs }) => (knobs[name] = chosen())));
    }
  }

  function lessonPage(stem) {
    const kept = recall(stem);
    const note = (change) => keep(stem, change) && offerToForget([stem]);
    if (isBegun(kept)) offerToForget([stem]);

    for (const radio of all(".question input")) {
      if (kept.choices[radio.name] === radio.value) radio.checked = true;
      radio.addEventListener("change", () => note(({ choices }) => (choices[radio.name] = radio.value)));
    }
    for (const [name, fold] of named(all("main details"), foldName)) {
      if (kept.folds[name] === true) fold.open = true;
      fold.classList.toggle("closed-again", kept.folds[name] === false);
      fold.addEventListener("toggle", () => note(({ folds }) => (folds[name] = fold.open)));
    }
    rememberKnobs(kept, note);

    // The browser's own idea of the place is lost when folds open and explorers are drawn anew.
    const sections = all("main > section > section");
    addEventListener("pagehide", () => {
      const section = sections.findLast((each) => each.getBoundingClientRect().top <= 0);
      const scrolled = section && { anchor: section.id, by: -section.getBoundingClientRect().top };
      keep(stem, (now) => (now.scrolled = scrolled));
    });
    const left = document.getElementById(kept.scrolled?.anchor);
    if (left && performance.getEntriesByType("navigation")[0]?.type === "reload") {
      const goBack = () => scrollBy(0, left.getBoundingClientRect().top + kept.scrolled.by);
      addEventListener("load", () => requestAnimationFrame(goBack));
    }

    // For the front page's link.
    const watcher = new IntersectionObserver(
      (entries) => {
        const section = entries.findLast((entry) => entry.isIntersecting)?.target;
        if (!section) return;
        const place = { anchor: section.id, title: section.firstElementChild.firstChild.textContent.trim() };
        if (scrollY) keep(stem, (now) => (now.place = place));
      },
      { rootMargin: "-30% 0px -69% 0px" },
    );
    sections.forEach((section) => watcher.observe(section));
  }

  const isBegun = ({ choices, folds, knobs, place }) =>
    place?.anchor || Object.keys({ ...choices, ...folds, ...knobs }).length;

  const FRONT = "index";

  function showHowFar() {
    const begun = all(".so-far").filter((line) => isBegun(recall(line.dataset.lesson)));
    for (const line of begun) {
      const { choices, place } = recall(line.dataset.lesson);
      const questions = JSON.parse(line.dataset.questions);
      const answered = questions.filter((name) => name in choices).length;
      const [meter, words, link] = line.children;
      Object.assign(meter, { max: questions.length, value: answered, hidden: !questions.length });
      words.textContent = questions.length ? `${answered} of ${questions.length} questions answered.` : "";
      link.textContent = place?.anchor ? `Carry on at “${place.title}”` : "Carry on";
      link.hash = place?.anchor ?? "";
      line.hidden = false;
    }
    if (begun.length || isBegun(recall(FRONT))) offerToForget([FRONT, ...begun.map((line) => line.dataset.lesson)]);
  }

  function frontPage() {
    rememberKnobs(recall(FRONT), (change) => keep(FRONT, change) && showHowFar());
    addEventListener("pageshow", showHowFar);
  }

  const stem = document.querySelector(".ways")?.dataset.lesson;
  if (stem) lessonPage(stem);
  else if (document.body.matches(".front")) frontPage();
}
