// The real text beside our reading, downloaded only when asked for.
// The rules and sentences are those of helpers/kit/real/download.py.
{
  const offers = [...document.querySelectorAll(".offer")];
  const sides = [...document.querySelectorAll(".five-prs-side")];
  const files = [...new Map(sides.map(({ dataset }) => [dataset.address, dataset])).values()];
  const { mirror, host, seconds } = offers[0]?.dataset ?? {};
  const hasher = new URL("js-sha256/sha256.min.js", document.currentScript.src);
  const arrived = new Set();

  class Unavailable extends Error {}

  function refusal(status) {
    if (status === 404) return `${host} has no such file (404)`;
    if (status === 429) return `${host} has had too many requests from your address (429), so try later`;
    if (status < 400) return "the request was sent elsewhere, perhaps to a network's sign-in page";
    return `${host} refused the request (${status})`;
  }

  async function fetched(file) {
    if (!/^https?:\/\//.test(mirror)) throw new Unavailable("FIVE_PRS_MIRROR must begin with http:// or https://");
    const signal = AbortSignal.timeout(1000 * seconds);
    const options = { redirect: "manual", credentials: "omit", referrerPolicy: "no-referrer", signal };
    try {
      const reply = await fetch(`${mirror}/${file.address}`, options);
      if (!reply.ok) throw new Unavailable(refusal(reply.status));
      return await firstBytes(reply.body, Number(file.size));
    } catch (error) {
      if (error instanceof Unavailable) throw error;
      if (signal.aborted) throw new Unavailable(`${host} did not answer within ${seconds} seconds`);
      throw new Unavailable(`${host} cannot be reached, perhaps because you are offline`);
    }
  }

  async function firstBytes(body, size) {
    const [bytes, reader] = [new Uint8Array(size), body.getReader()];
    let count = 0;
    while (count < size) {
      const { done, value } = await reader.read();
      if (done) break;
      bytes.set(value.subarray(0, size - count), count);
      count += value.length;
    }
    reader.cancel().catch(() => {}); // we have all that we want of it
    return bytes.subarray(0, count);
  }

  async function linesOf(file) {
    await import(hasher).catch(() => {
      throw new Unavailable("this site cannot be reached, so reload the page and try again");
    });
    const bytes = await fetched(file);
    if (sha256(bytes) !== file.sha256) {
      throw new Unavailable("what arrived was not that file, but perhaps a network's sign-in page or a damaged copy");
    }
    return new TextDecoder().decode(bytes).split("\n");
  }

  const made = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });

  function show(file, lines) {
    arrived.add(file.address);
    for (const side of sides.filter(({ dataset }) => dataset.address === file.address)) {
      for (const row of side.querySelectorAll(".five-prs-row")) {
        const text = lines.slice(row.dataset.first - 1, row.dataset.last).join("\n");
        row.append(made("pre", "five-prs-real", text));
      }
      side.append(made("div", "credit", file.credit));
      side.dispatchEvent(new Event("redrawn", { bubbles: true }));
    }
  }

  function nameOf({ address }) {
    const [, , commit, ...path] = address.split("/");
    return `${path.at(-1)} at ${commit.slice(0, 7)}`;
  }

  function isComplete(offer) {
    const needed = [...offer.parentElement.querySelectorAll(".five-prs-side")];
    return needed.every(({ dataset }) => arrived.has(dataset.address));
  }

  let asking = false;
  async function download(asked) {
    if (asking) return;
    asking = true;
    const status = asked.lastElementChild;
    for (const offer of offers) offer.lastElementChild.replaceChildren();
    status.textContent = `Asking ${host}...`;
    const failed = new Map(); // the files' names, by reason
    const missing = files.filter(({ address }) => !arrived.has(address));
    const results = await Promise.allSettled(missing.map(linesOf));
    const top = asked.parentElement.getBoundingClientRect().top;
    results.forEach(({ value, reason }, i) => {
      if (value) show(missing[i], value);
      else failed.set(reason.message, [...(failed.get(reason.message) ?? []), nameOf(missing[i])]);
    });
    for (const offer of offers) offer.firstElementChild.hidden = isComplete(offer);
    const sentences = [...failed].map(([reason, names]) => `No real text for ${names.join(", ")}: ${reason}.`);
    if (failed.size) {
      status.replaceChildren(made("p", "trouble", `${sentences.join(" ")} Our reading is all that the lesson needs.`));
    } else {
      status.replaceChildren(made("p", "aside", "The real text is now below each statement, until you leave this page."));
    }
    scrollBy(0, asked.parentElement.getBoundingClientRect().top - top); // hunks above it have grown
    asking = false;
  }

  const kilobytes = Math.round(files.reduce((sum, file) => sum + Number(file.size), 0) / 1000);
  for (const offer of offers) {
    const words = `Optional. This downloads the lesson's ${files.length} files (${kilobytes} kB) from ${host}.`;
    offer.querySelector("span").textContent = words;
    offer.querySelector("button").addEventListener("click", () => download(offer));
    offer.hidden = false;
  }
}
