// The search page. MiniSearch ranks the passages, and each section shows its best one.
{
  const WORD = /[\p{L}\p{N}]+/gu;
  const MOST = 40;
  const WEIGHTS = { h1: 3, h2: 2, h3: 2, pre: 0.4 };
  const query = (new URLSearchParams(location.search).get("q") ?? "").trim();
  const wordsOf = (text) => text.match(WORD) ?? [];

  const stemmer = new Stemmer();
  const stems = new Map();
  function stem(word) {
    if (!stems.has(word)) stems.set(word, stemmer.stemWord(word.toLowerCase()));
    return stems.get(word);
  }

  const placeAsTyped = (text) => text.toLowerCase().indexOf(query.toLowerCase());

  // Which of the words found begins the query as it was typed, or else the first, and its place.
  function landing({ text, words }) {
    const found = [...text.matchAll(WORD)].filter(([word]) => words.includes(word));
    const nth = Math.max(found.findIndex(({ index }) => index >= placeAsTyped(text)), 0);
    return { nth, at: found[nth].index };
  }

  function weight(passage) {
    const asTyped = placeAsTyped(passage.text) >= 0 ? 3 : 1;
    const inLesson = passage.page.address.startsWith("lessons/") ? 1.5 : 1;
    const forTeachers = passage.page.answers ? 0.3 : 1;
    return (WEIGHTS[passage.kind] ?? 1) * asTyped * inLesson * forTeachers;
  }

  function find() {
    const passages = PAGES.flatMap((page) => page.passages.map((each) => ({ ...each, page })));
    const index = new MiniSearch({ fields: ["text"], tokenize: wordsOf, processTerm: stem });
    index.addAll(passages.map(({ text }, id) => ({ id, text })));
    const options = {
      combineWith: "AND",
      prefix: (term) => term.length > 3,
      boostDocument: (id) => weight(passages[id]),
    };
    const best = new Map();
    const hits = index.search(query, options);
    // A name such as tf.keep is indexed as its words, but is wanted whole.
    const whole = ({ id }) => /\w[._]\w/.test(query) && placeAsTyped(passages[id].text) >= 0;
    for (const { id, terms } of hits.sort((a, b) => whole(b) - whole(a))) {
      const passage = passages[id];
      const section = `${passage.page.address}#${passage.anchor}`;
      const words = wordsOf(passage.text).filter((word) => terms.includes(stem(word)));
      if (!best.has(section)) best.set(section, { ...passage, words: [...new Set(words)] });
    }
    return [...best.values()];
  }

  function snippet({ page, folded, text, words }) {
    const quote = Object.assign(document.createElement("p"), { className: "context" });
    if (folded || page.answers) {
      const reason = folded ? "This follows a question" : "These notes hold answers";
      quote.textContent = `${reason}, so nothing is quoted here.`;
      return quote;
    }
    const { at } = landing({ text, words });
    const from = at < 80 ? 0 : text.lastIndexOf(" ", at - 60) + 1;
    const to = text.indexOf(" ", at + 140);
    quote.textContent = (from ? "… " : "") + (to < 0 ? text.slice(from) : `${text.slice(from, to)} …`);
    markWords(quote, words);
    return quote;
  }

  function result(found) {
    const { page, anchor, heading, start, words } = found;
    const link = document.createElement("a");
    const asked = new URLSearchParams({ mark: words.join(" "), start, nth: landing(found).nth });
    link.href = `${page.address}?${asked}#${anchor}`;
    link.textContent = heading === page.title ? heading : `${page.title} › ${heading}`;
    const item = document.createElement("li");
    item.append(link, snippet(found));
    return item;
  }

  document.querySelector(".query input").value = query;
  if (query) {
    const found = find();
    const count = `Found in ${found.length} section${found.length === 1 ? "" : "s"}.`;
    const cut = found.length > MOST ? ` Here are the first ${MOST}.` : "";
    document.querySelector("#search-results [role=status]").textContent = found.length
      ? count + cut
      : "Nothing found. Every word must be in one paragraph, so try fewer.";
    document.querySelector("ul.search").append(...found.slice(0, MOST).map(result));
  }
}
