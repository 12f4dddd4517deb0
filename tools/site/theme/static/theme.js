// Light or dark: the system's choice, until the reader makes one. It runs before the first paint.
{
  const KEY = "five-prs-theme";
  const page = document.documentElement;
  const isDark = () =>
    page.dataset.theme
      ? page.dataset.theme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
  try {
    if (localStorage[KEY]) page.dataset.theme = localStorage[KEY];
  } catch {} // storage may be blocked

  addEventListener("DOMContentLoaded", () => {
    const button = document.getElementById("theme");
    if (!button) return;
    button.hidden = false;
    button.setAttribute("aria-pressed", isDark());
    button.addEventListener("click", () => {
      page.dataset.theme = isDark() ? "light" : "dark";
      button.setAttribute("aria-pressed", isDark());
      try {
        localStorage[KEY] = page.dataset.theme;
      } catch {}
    });
  });
}
