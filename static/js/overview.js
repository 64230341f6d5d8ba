// Filters that apply as they are chosen, and the bar that acts on ticked tasks.

const bulk = document.getElementById("bulk");
const ticks = () => [...bulk.querySelectorAll("[name=task]")];

function showTicked() {
  const ticked = ticks().filter((tick) => tick.checked).length;
  const { all } = bulk.elements;
  const page = document.getElementById("tick-page");
  page.checked = ticked > 0 && ticked === ticks().length;
  page.indeterminate = ticked > 0 && !page.checked;
  if (all && !page.checked) all.checked = false;
  const count = all?.checked ? Number(all.dataset.count) : ticked;
  document.getElementById("bulk-bar").hidden = !count;
  document.getElementById("bulk-count").textContent = `${count.toLocaleString("en-GB")} ticked`;
}

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-filters] select")) target.form.requestSubmit();
  if (!target.matches("#bulk [type=checkbox]")) return;
  if (target.id === "tick-page" || (target.name === "all" && target.checked)) for (const tick of ticks()) tick.checked = target.checked;
  showTicked();
});

// Left alone, Enter would press the bar's first button, whichever field it was typed in.
bulk?.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("input, select")) return;
  event.preventDefault();
  event.target.closest(".bulk-menu")?.querySelector("button").click();
});

// Going back restores the ticks without an event.
if (bulk) window.addEventListener("pageshow", showTicked);
