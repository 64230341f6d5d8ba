// Optional fields on demand, and values taken from earlier answers with a click.
import { hasTyping } from "./typing.js";
import { setValue } from "./widgets.js";

const boxes = () => [...document.querySelectorAll("#step-form [data-argument-box]")];
const controlOf = (box) => box.querySelector(":scope > div.field [name]");
const sourceOf = (box) => box.querySelector(":scope > input[type=hidden]");
let lastUsed = null;

function reveal(box) {
  box.hidden = false;
  document.querySelector(`[data-reveal="${CSS.escape(box.dataset.argumentBox)}"]`)?.remove();
}

function setSource(box, source) {
  sourceOf(box).value = source;
  sourceOf(box).dispatchEvent(new Event("change", { bubbles: true }));
}

// A field that takes this kind of value, with the one that the cursor was in first. Failing that, any text field in use.
function boxFor({ dataset }) {
  const candidates = boxes().filter(controlOf);
  const takes = (box) => box.querySelector(".field").dataset.references;
  const fits = (box) => takes(box) === dataset.namesRow || box.dataset.argumentBox === dataset.name;
  const current = candidates.includes(lastUsed) ? lastUsed : null;
  if (current && fits(current)) return current;
  const fitting = candidates.filter(fits);
  const shown = fitting.filter((box) => !box.hidden);
  return (
    shown.find((box) => !controlOf(box).value) ??
    fitting.find((box) => box.dataset.argumentBox === dataset.name) ??
    shown[0] ??
    fitting[0] ??
    (current && !controlOf(current).matches("select") ? current : null)
  );
}

function use(button) {
  const box = boxFor(button);
  if (!box) {
    const value = boxes().length ? "Put the cursor in a field that takes this value, then click it again." : "Pick a tool first, then click a value to use it.";
    return htmx.trigger(document.body, "toast", { value, level: "info" });
  }
  const control = controlOf(box);
  reveal(box);
  if (control.matches("textarea") && control.value) control.setRangeText(button.textContent, control.selectionStart, control.selectionEnd, "end");
  else setValue(control, control.multiple ? [...control.tomselect.items, button.value] : [button.value], button.textContent);
  control.dispatchEvent(new Event("input", { bubbles: true }));
  if (!control.matches("textarea, [multiple]")) {
    setSource(box, JSON.stringify({ step: button.closest("[data-step]").dataset.step, path: JSON.parse(button.dataset.path) }));
  }
  box.classList.add("just-filled");
  box.onanimationend = () => box.classList.remove("just-filled");
  box.scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", ({ target }) => {
  if (target.matches(".pick") && document.getElementById("composer")) use(target);
  if (target.dataset.reveal) {
    const box = boxes().find((one) => one.dataset.argumentBox === target.dataset.reveal);
    reveal(box);
    const control = box.querySelector("[name]");
    (control.tomselect ?? control).focus();
  }
});

document.addEventListener("focusin", ({ target }) => {
  lastUsed = target.closest("[data-argument-box]") ?? lastUsed;
});

// A value typed over no longer comes from the earlier answer.
document.addEventListener("input", ({ target }) => {
  const box = target.closest("[data-argument-box]");
  if (box && target.name && sourceOf(box).value) setSource(box, "");
});

document.addEventListener("typing-restored", () => {
  for (const box of boxes()) if (box.querySelector("[name]").value) reveal(box);
});

// A step that was half written when the page was left comes back, and its typing with it.
function reopenUnfinishedStep() {
  const tool = document.getElementById("tool");
  const unfinished = [...(tool?.options ?? [])].find(({ value }) => hasTyping(`step/new/${value}`));
  if (unfinished && !tool.value) tool.tomselect.setValue(unfinished.value);
}

window.addEventListener("load", reopenUnfinishedStep);
// A long form would otherwise end below the window, and its Run button with it.
htmx.onLoad((root) => root.id === "composer" && root.querySelector("#step-form") && root.scrollIntoView({ block: "nearest" }));
htmx.onLoad((root) => root.querySelector("[data-opened]")?.scrollIntoView({ block: "nearest" }));
