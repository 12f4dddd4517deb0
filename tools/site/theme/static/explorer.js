// An explorer shows the frame that Python drew for its settings. It computes nothing itself.
{
  async function unpack(address) {
    const script = Object.assign(document.createElement("script"), { src: address });
    await new Promise((onload, onerror) => {
      document.head.append(Object.assign(script, { onload, onerror }));
    }).finally(() => script.remove());
    const bytes = Uint8Array.from(atob(script.packed), (c) => c.charCodeAt(0));
    const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Response(text).json();
  }

  function start(explorer) {
    const controls = [...explorer.querySelectorAll("input, select")];
    const frame = explorer.querySelector(".frame");
    const perFile = Number(explorer.dataset.perFile);
    const [asked, files] = [new Map(), new Map()];

    // The first control turns fastest.
    const setting = () =>
      controls.reduceRight(
        (n, c) => (c.options ? n * c.length + c.selectedIndex : n * (+c.max + 1) + +c.value),
        0,
      );
    const fileOf = (n) => Math.floor(n / perFile);

    function load(file) {
      if (!asked.has(file)) {
        const kept = (frames) => files.set(file, frames);
        const failed = () => asked.delete(file); // so that the next move tries again
        asked.set(file, unpack(`${explorer.dataset.frames}-${file}.js`).then(kept, failed));
      }
      return asked.get(file);
    }

    function label() {
      for (const slider of controls.filter((c) => !c.options)) {
        const stop = JSON.parse(slider.dataset.stops)[slider.value];
        slider.setAttribute("aria-valuetext", stop);
        slider.nextElementSibling.textContent = stop;
      }
    }

    async function redraw() {
      label();
      const n = setting();
      if (!files.has(fileOf(n))) {
        frame.setAttribute("aria-busy", "true"); // hides the old picture
        await load(fileOf(n));
        if (n !== setting()) return;
      }
      const scrolled = frame.querySelector(".scroll")?.scrollLeft;
      frame.innerHTML =
        files.get(fileOf(n))?.[n % perFile] ??
        "<p>This picture could not be loaded. Check the connection, and move a control again.</p>";
      frame.removeAttribute("aria-busy");
      if (scrolled) frame.querySelector(".scroll")?.scrollTo(scrolled, 0);
      explorer.dispatchEvent(new Event("redrawn", { bubbles: true }));
    }

    for (const control of controls) control.disabled = false;
    label();
    explorer.addEventListener("input", redraw);
    const near = ([entry]) => entry.isIntersecting && load(fileOf(setting()));
    new IntersectionObserver(near, { rootMargin: "300px" }).observe(explorer);
  }

  document.querySelectorAll(".explorer").forEach(start);
}
