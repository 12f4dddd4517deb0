// Arriving from a search: open what hides the passage, mark the words, and go to one of them.
// These two are as in search.py.
const PASSAGE = "h1, h2, h3, h4, p, li, tr, pre, figcaption, legend, .five-prs-row";
const LEFT_OUT = ".options, .find-line > div, .help, .explorer, svg, style, .ways, .minutes, .of-the-page";

function textsIn(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  return texts.filter((text) => !text.parentElement.closest(LEFT_OUT));
}

function markWords(element, words) {
  for (const text of textsIn(element)) {
    const found = [...text.data.matchAll(/[\p{L}\p{N}]+/gu)].filter(([word]) => words.includes(word));
    for (const { 0: word, index } of found.reverse()) {
      const range = new Range();
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      range.surroundContents(document.createElement("mark"));
    }
  }
}

{
  const asked = new URLSearchParams(location.search);
  const section = asked.has("mark") && document.getElementById(decodeURI(location.hash.slice(1)));
  if (section) {
    const squeezed = (each) => textsIn(each).map((text) => text.data).join("").replace(/\s/g, "");
    const passages = [...section.querySelectorAll(PASSAGE)];
    const alike = passages.filter((each) => squeezed(each).startsWith(asked.get("start")));
    let mark;
    for (const passage of [...alike, section]) {
      markWords(passage, asked.get("mark").split(" "));
      const marks = passage.querySelectorAll("mark");
      if ((mark = marks[asked.get("nth")] ?? marks[0])) break;
    }
    if (mark) {
      for (let fold = mark; (fold = fold.parentElement.closest("details")); ) fold.open = true;
      // Without the anchor, the browser has nowhere else to go, and a reload keeps the place.
      history.replaceState(null, "", location.pathname);
      const arrive = () => {
        mark.tabIndex = -1;
        mark.focus({ preventScroll: true });
        mark.scrollIntoView({ block: "center", inline: "center" });
      };
      addEventListener("load", () => requestAnimationFrame(arrive));
    }
  }
}
