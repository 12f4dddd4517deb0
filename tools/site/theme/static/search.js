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

  function weight(passage) {
    const asTyped = passage.text.toLowerCase().includes(query.toLowerCase()) ? 3 : 1;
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
    for (const { id, terms } of index.search(query, options)) {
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
    const at = [...text.matchAll(WORD)].find(([word]) => words.includes(word)).index;
    const from = at < 80 ? 0 : text.lastIndexOf(" ", at - 60) + 1;
    const to = text.indexOf(" ", at + 140);
    quote.textContent = (from ? "… " : "") + (to < 0 ? text.slice(from) : `${text.slice(from, to)} …`);
    markWords(quote, words);
    return quote;
  }

  function result(found) {
    const { page, anchor, heading, start, words } = found;
    const link = document.createElement("a");
    link.href = `${page.address}?${new URLSearchParams({ mark: words.join(" "), start })}#${anchor}`;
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
