// A key presses, or puts the cursor in, the element that names it in data-shortcut.

const TYPING = "input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable]";

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) {
    const form = target.closest("form:not([data-autosave])");
    if (!form) return;
    event.preventDefault();
    form.requestSubmit();
  } else if (target.closest(TYPING)) {
    if (key === "Escape" && !event.defaultPrevented && !target.closest("dialog")) target.blur();
  } else if (!event.altKey && !event.defaultPrevented && !document.querySelector("dialog[open]")) {
    const held = event.ctrlKey || event.metaKey ? (event.shiftKey ? "ctrl+shift+" : "ctrl+") : "";
    const element = document.querySelector(`[data-shortcut="${CSS.escape(held + key.toLowerCase())}"]`);
    if (!element) return;
    event.preventDefault();
    if (element.matches(TYPING)) (element.tomselect?.control_input ?? element).focus();
    else element.click();
  }
});
