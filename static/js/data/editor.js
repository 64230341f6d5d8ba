// The small form that opens over a cell of the grid, or over a value in a row's panel.
import { columnOf } from "./cells.js";

const EDITABLE = "#grid[data-editor] td:not(.fixed), #row-panel[data-editor] dd[data-column]";
const editor = () => document.getElementById("cell-editor");
const isOpen = () => editor()?.matches(":popover-open");
let wasSelected = false;

async function open(cell, { clear = false } = {}) {
  close();
  cell.classList.add("editing");
  const values = { key: cell.closest("[data-key]").dataset.key, column: columnOf(cell) };
  const url = cell.closest("[data-editor]").dataset.editor;
  if (clear) await htmx.ajax("post", url, { source: editor(), target: "#section", swap: "outerHTML", values });
  else await htmx.ajax("get", url, { source: editor(), target: editor(), swap: "innerHTML", values });
  if (!clear && cell.matches(".editing") && editor().firstElementChild) show(cell);
  else cell.classList.remove("editing");
}

// Over its cell, but inside the window, also once a list or an error has made it taller.
function place() {
  const [box, cell] = [editor(), document.querySelector(".editing")];
  if (!cell) return;
  const { left, top } = cell.getBoundingClientRect();
  box.style.left = `${Math.max(8, Math.min(left, innerWidth - box.offsetWidth - 16))}px`;
  box.style.top = `${Math.max(8, Math.min(top, innerHeight - box.offsetHeight - 8))}px`;
}

const resizes = new ResizeObserver(place);
document.addEventListener("scroll", place, true);

function show(cell) {
  const box = editor();
  box.style.minWidth = `${cell.offsetWidth}px`;
  box.showPopover();
  place();
  resizes.disconnect();
  resizes.observe(box);
  const control = box.querySelector("[aria-pressed=true]") ?? box.querySelector("select, textarea, input:not([type=hidden]), button");
  (control.tomselect ?? control).focus();
  if (control.matches("input")) control.select();
  if (control.matches("textarea")) control.setSelectionRange(control.value.length, control.value.length);
}

function close() {
  const cell = document.querySelector(".editing");
  cell?.classList.remove("editing");
  if (isOpen()) editor().hidePopover();
  htmx.swap(editor(), "", { swapStyle: "innerHTML", settleDelay: 0 });
  return cell;
}

function cancel() {
  const cell = close();
  (cell?.querySelector("button") ?? cell)?.focus();
}

document.addEventListener("mousedown", ({ target }) => {
  wasSelected = target.closest(EDITABLE) === document.activeElement;
  if (!isOpen() || editor().contains(target)) return;
  // As in a spreadsheet, clicking elsewhere keeps what was typed.
  const typed = editor().querySelector("textarea[name=value], input[name=value]");
  if (typed && typed.value !== typed.defaultValue) typed.form.requestSubmit();
  else close();
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("#cell-editor [data-cancel]")) return cancel();
  const cell = target.closest(EDITABLE);
  if (!cell || target.closest("a") || cell.matches(".editing") || document.querySelector("#cell-editor .htmx-request")) return;
  if (wasSelected || (cell.matches("dd") && getSelection().isCollapsed)) open(cell);
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("#cell-editor select") && target.value) target.form.requestSubmit();
});

function inEditor(event) {
  const { target, key } = event;
  const choices = [...editor().querySelectorAll(".choices button")];
  const position = choices.indexOf(target);
  if (key === "Escape") editor().querySelector("[data-cancel]").click();
  else if (key === "Enter" && target.matches("textarea") && !event.shiftKey) target.form.requestSubmit();
  else if (position >= 0 && key.startsWith("Arrow")) choices.at((position + (/Down|Right/.test(key) ? 1 : -1)) % choices.length).focus();
  else if (position >= 0 && /^\w$/.test(key)) {
    const following = [...choices.slice(position + 1), ...choices];
    following.find((choice) => choice.innerText.trim().toLowerCase().startsWith(key.toLowerCase()))?.focus();
  } else return;
  event.preventDefault();
  event.stopPropagation();
}

// Before the page's own shortcuts see the key.
document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (isOpen() && editor().contains(target)) return inEditor(event);
  if (!target.matches(EDITABLE) || !["Enter", "F2", "Delete"].includes(key)) return;
  event.preventDefault();
  open(target, { clear: key === "Delete" });
}, true);
