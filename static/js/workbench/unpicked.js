// Text that was typed into a picker and not picked. It is taken if it can mean only one option, and otherwise holds up the form.

const left = new WeakMap(); // by picker: the text, and the attempt to take it
const finders = new WeakMap();

async function take(picker, text) {
  const found = await finders.get(picker)(text);
  const exact = found.filter((option) => [option.text, option.value].some((one) => one.toLowerCase() === text.toLowerCase()));
  const [only, another] = exact.length ? exact : found;
  if (!only || another || left.get(picker)?.text !== text || !picker.input.isConnected) return;
  left.delete(picker);
  picker.addOption(only);
  picker.addItem(only.value);
}

function leave(picker) {
  const text = picker.inputValue();
  if (!text || !finders.has(picker)) return;
  const entry = { text };
  left.set(picker, entry);
  entry.taking = take(picker, text);
}

function askFor(picker) {
  const { text } = left.get(picker);
  const note = Object.assign(document.createElement("div"), { className: "text-danger small px-3 py-2", role: "alert" });
  note.textContent = `“${text}” was typed but not picked. Pick from this list, or press Esc to leave it out.`;
  picker.dropdown.querySelector("[role=alert]")?.remove();
  picker.dropdown.prepend(note);
  picker.on("dropdown_close", () => note.remove());
  picker.focus();
  picker.setTextboxValue(text);
  picker.onClick();
}

export function forgetUnpicked(picker) {
  left.delete(picker);
}

export function watchUnpicked(picker, find) {
  finders.set(picker, find);
  picker.hook("before", "onBlur", () => picker.isFocused && document.hasFocus() && leave(picker));
  picker.control_input.addEventListener("focus", () => forgetUnpicked(picker));
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  const pickers = [...form.querySelectorAll("select.tomselected")].map((select) => select.tomselect);
  for (const picker of pickers) if (picker.isFocused && picker.inputValue()) picker.blur();
  const waiting = pickers.filter((picker) => left.has(picker));
  if (!waiting.length) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  await Promise.all(waiting.map((picker) => left.get(picker).taking));
  const unsettled = waiting.find((picker) => left.has(picker));
  if (unsettled) askFor(unsettled);
  // A form ignores a request to submit while it is still telling of the last one.
  else setTimeout(() => form.isConnected && !form.matches(".htmx-request") && form.requestSubmit(submitter));
}, true);
