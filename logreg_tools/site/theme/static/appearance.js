// Light or dark. This runs before the first paint, so that a chosen theme never flashes.
(() => {
  const KEY = "logreg-book-theme";
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const systemTheme = () => (system.matches ? "dark" : "light");
  const isDark = () => (root.dataset.theme ?? systemTheme()) === "dark";

  // A browser that blocks storage throws; the choice then lasts for this page.
  function withStorage(use) {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  }

  root.classList.add("scripted");
  const chosen = withStorage((storage) => storage.getItem(KEY));
  if (chosen) root.dataset.theme = chosen;

  addEventListener("DOMContentLoaded", () => {
    const button = document.querySelector(".appearance");
    const show = () => button.setAttribute("aria-pressed", isDark());
    button.addEventListener("click", () => {
      const theme = isDark() ? "light" : "dark";
      if (theme === systemTheme()) {
        delete root.dataset.theme;
        withStorage((storage) => storage.removeItem(KEY));
      } else {
        root.dataset.theme = theme;
        withStorage((storage) => storage.setItem(KEY, theme));
      }
      show();
    });
    system.addEventListener("change", show);
    show();
  });
})();
