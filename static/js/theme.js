// Runs before the page is drawn, so that it never flashes in the wrong theme.
{
  const system = matchMedia("(prefers-color-scheme: dark)");
  const systemTheme = () => (system.matches ? "dark" : "light");
  const apply = () => {
    document.documentElement.dataset.bsTheme = localStorage.getItem("theme") ?? systemTheme();
  };

  apply();
  system.addEventListener("change", apply);
  addEventListener("storage", apply);
  document.addEventListener("click", (event) => {
    if (!event.target.closest("[data-toggle-theme]")) return;
    const chosen = document.documentElement.dataset.bsTheme === "dark" ? "light" : "dark";
    // Choosing the system's theme goes back to following the system.
    if (chosen === systemTheme()) localStorage.removeItem("theme");
    else localStorage.setItem("theme", chosen);
    apply();
  });
}
