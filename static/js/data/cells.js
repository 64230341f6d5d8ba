// Moving about the grid by keyboard, and staying in the same place when the server sends the section again.

const CELL = "#grid tbody :is(td, th)";
let place = null;

const rowOf = (element) => element.closest("[data-key]");
export const columnOf = (cell) => cell.dataset.column ?? cell.closest("table").tHead.rows[0].cells[cell.cellIndex].dataset.column;

function select(cell) {
  for (const other of document.querySelectorAll("#grid [tabindex='0']")) other.tabIndex = -1;
  cell.tabIndex = 0;
}

function neighbour(cell, { key, ctrlKey }) {
  const row = cell.parentElement;
  const rows = row.parentElement.rows;
  const inRow = (position) => rows[Math.max(0, Math.min(position, rows.length - 1))].cells[cell.cellIndex];
  switch (key) {
    case "ArrowLeft": return cell.previousElementSibling ?? cell;
    case "ArrowRight": return cell.nextElementSibling ?? cell;
    case "ArrowUp": return inRow(row.sectionRowIndex - 1);
    case "ArrowDown": return inRow(row.sectionRowIndex + 1);
    case "PageUp": return inRow(row.sectionRowIndex - 10);
    case "PageDown": return inRow(row.sectionRowIndex + 10);
    case "Home": return (ctrlKey ? rows[0] : row).firstElementChild;
    case "End": return (ctrlKey ? rows[rows.length - 1] : row).lastElementChild;
  }
}

function moveTo(cell) {
  select(cell);
  cell.focus({ preventScroll: true });
  cell.scrollIntoView({ block: "nearest", inline: "nearest" });
}

document.addEventListener("keydown", (event) => {
  const { target: cell, key } = event;
  if (key === "Escape" && !event.defaultPrevented && !document.querySelector("dialog[open]") && !cell.closest("form, details.menu")) {
    document.getElementById("close-row")?.click();
  }
  if (!cell.matches(CELL) || event.altKey) return;
  const next = neighbour(cell, event);
  if (next) moveTo(next);
  else if (key === " " || (key === "Enter" && cell.cellIndex === 0)) rowOf(cell).querySelector("a").click();
  else if (key === "c" && (event.ctrlKey || event.metaKey) && getSelection().isCollapsed) navigator.clipboard?.writeText(cell.title || cell.innerText);
  else return;
  event.preventDefault();
});

document.addEventListener("focusin", ({ target }) => {
  const cell = target.closest(CELL);
  if (cell) select(cell);
});

// Long text is cut to fit its cell. Pointing at it shows more.
document.addEventListener("mouseover", ({ target }) => {
  const cell = target.closest(CELL);
  if (cell && cell.scrollWidth > cell.clientWidth) cell.title = cell.innerText;
});

const scrollers = () => [...document.querySelectorAll("[data-scrolls]")];

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id !== "section" || !detail.shouldSwap) return;
  const cell = document.querySelector("#grid [tabindex='0']");
  const editing = document.querySelector("#row-panel .editing");
  place = {
    scrolls: new Map(scrollers().map((one) => [one.dataset.scrolls, [one.scrollLeft, one.scrollTop]])),
    key: document.getElementById("row-panel")?.dataset.key ?? (cell && rowOf(cell).dataset.key),
    cellKey: cell && rowOf(cell).dataset.key,
    column: cell && columnOf(cell),
    panelColumn: editing?.dataset.column,
    wasEditing: Boolean(document.querySelector("#grid .editing")),
    hadFocus: Boolean(document.activeElement.closest("#grid tbody, #row-panel")),
    hadPanel: Boolean(document.getElementById("row-panel")),
  };
});

function findCell(key, column) {
  const row = document.querySelector(`#grid tr[data-key="${CSS.escape(key ?? "")}"]`);
  return row && ([...row.cells].find((cell) => columnOf(cell) === column) ?? row.cells[0]);
}

function settle() {
  const before = place ?? { scrolls: new Map() };
  place = null;
  for (const one of scrollers()) {
    if (before.scrolls.has(one.dataset.scrolls)) one.scrollTo(...before.scrolls.get(one.dataset.scrolls));
  }
  for (const cell of document.querySelectorAll(CELL)) cell.tabIndex = -1;
  document.querySelector(".table-list [aria-current]")?.scrollIntoView({ block: "nearest", container: "nearest" });
  const marked = document.querySelector("#grid tr.marked")?.cells[0];
  const panel = document.getElementById("row-panel");
  const key = before.wasEditing ? before.cellKey : marked ? rowOf(marked).dataset.key : before.key;
  const cell = findCell(key, before.column) ?? document.querySelector(CELL);
  if (cell) select(cell);
  if (marked && !before.wasEditing) marked.scrollIntoView({ block: "nearest", container: "nearest" });
  if (before.panelColumn) panel?.querySelector(`[data-column="${before.panelColumn}"] button`)?.focus({ preventScroll: true });
  else if (panel && !before.wasEditing && document.activeElement === document.body) panel.focus({ preventScroll: true });
  else if (before.wasEditing || before.hadFocus || marked) cell?.focus({ preventScroll: true });
}

document.addEventListener("htmx:afterSwap", ({ target }) => target.id === "section" && settle());
settle();
