// Pickers, calendars, repeating fields and dialogs.
import { forgetUnpicked, watchUnpicked } from "./unpicked.js";

function line(className, text) {
  return Object.assign(document.createElement("small"), { className, textContent: text });
}

function renderRow(option, withHint) {
  const row = Object.assign(document.createElement("div"), { textContent: `${option.text} ` });
  if (option.searched && !option.text.includes(option.value)) row.append(line("row-id", option.value));
  if (withHint && option.hint) row.append(line("option-hint", option.hint));
  return row;
}

async function search(url, text) {
  const response = await fetch(`${url}&q=${encodeURIComponent(text)}`, { headers: { "HX-Request": "true" } });
  return response.ok ? (await response.json()).options.map((option) => ({ ...option, searched: true })) : [];
}

function remoteSettings(url) {
  return {
    // A value that names no row is allowed: a gold step may be meant to be refused.
    create: true,
    persist: false,
    // Otherwise Enter, pressed before the rows arrive, would take a half-typed name for an id.
    createFilter() {
      return !this.loading;
    },
    loadThrottle: 100,
    shouldLoad: () => true,
    // The server has chosen and ordered the rows. Older ones are hidden until it answers.
    score(text) {
      return (option) => (option.foundBy === text ? 1 : 0);
    },
    async load(text, done) {
      const options = (await search(url, text).catch(() => [])).map((option) => ({ ...option, foundBy: text }));
      if (text === this.inputValue()) {
        this.clearOptions();
        for (const option of options) if (this.options[option.value]) this.updateOption(option.value, option);
        done(options);
      } else done([]);
      this.loadedSearches = {};
    },
  };
}

function makePicker(select) {
  const url = select.dataset.picker;
  select.ariaHidden = "true"; // its label passes to the picker
  const picker = new TomSelect(select, {
    openOnFocus: false,
    plugins: select.multiple ? ["remove_button"] : [],
    maxOptions: null,
    searchField: [{ field: "text", weight: 10 }, "value", "hint"],
    create: "create" in select.dataset,
    createOnBlur: "create" in select.dataset,
    delimiter: "\n", // the default, a comma, would split "1,250" in two
    closeAfterSelect: true,
    hidePlaceholder: true,
    refreshThrottle: 0,
    copyClassesToDropdown: false,
    render: {
      option: (option) => renderRow(option, true),
      item: (option) => renderRow(option, false),
      option_create: ({ input }) => Object.assign(renderRow({ text: `Use “${input}” as typed` }), { className: "create" }),
    },
    onItemAdd() {
      this.setTextboxValue("");
    },
    ...(url ? remoteSettings(url) : {}),
  });
  // By default a click on a picker that has the cursor takes the cursor away, and the typing that follows is lost.
  picker.onClick = () => {
    picker.focus();
    picker.load(picker.inputValue());
    picker.refreshOptions(true);
  };
  // By default a picker learns from a timer that it has the cursor, and drops the keys that come first.
  picker.control_input.addEventListener("focus", () => {
    picker.ignoreFocus = false;
    picker.onFocus();
  });
  const find = (text) => (url ? search(url, text).catch(() => []) : picker.search(text).items.map(({ id }) => picker.options[id]));
  if (select.form && !picker.settings.createOnBlur) watchUnpicked(picker, find);
  picker.control_input.addEventListener("keydown", ({ key }) => key === "ArrowDown" && !picker.isOpen && picker.onClick());
}

export function setValue(control, values, label) {
  const picker = control.tomselect;
  if (picker) {
    forgetUnpicked(picker);
    for (const value of values) if (value && !picker.options[value]) picker.addOption({ value, text: label ?? value, searched: true });
    picker.setValue(control.multiple ? values : values[0] ?? "", true);
  } else if (control.type === "checkbox" || control.type === "radio") control.checked = values.includes(control.value);
  else control.value = values[0] ?? "";
}

function enhance(root) {
  for (const select of root.querySelectorAll("select[data-picker]:not(.tomselected)")) makePicker(select);
  const unopened = "dialog[data-show]:not([open])";
  (root.matches?.(unopened) ? root : root.querySelector(unopened))?.showModal();
  if (document.activeElement.closest("form[data-autosave]")) return; // Someone is typing there.
  const first = root.querySelector("[data-focus]");
  const control = first?.matches("input, select, textarea, button, a") ? first : first?.querySelector("input:not([type=hidden]), select, textarea");
  (control?.tomselect ?? control)?.focus({ preventScroll: true });
}

export function addItem(list) {
  const template = list.querySelector(":scope > template");
  const position = Number(list.dataset.next ?? list.querySelectorAll(":scope > .list-item").length);
  list.dataset.next = position + 1;
  template.insertAdjacentHTML("beforebegin", template.innerHTML.replaceAll(`${list.dataset.list}.#`, `${list.dataset.list}.${position}`));
  const item = template.previousElementSibling;
  htmx.process(item);
  enhance(item);
  return item;
}

function openCalendar(button) {
  const [text, calendar] = button.parentElement.querySelectorAll("input");
  calendar.value = (/^\d{4}-\d\d-\d\d[ T]\d\d:\d\d/.test(text.value) ? text.value : button.dataset.calendar).slice(0, 16).replace(" ", "T");
  calendar.oninput = () => {
    text.value = calendar.value.replace("T", " ");
    text.dispatchEvent(new Event("input", { bubbles: true }));
  };
  calendar.showPicker();
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  if ("calendar" in button.dataset) openCalendar(button);
  if ("addItem" in button.dataset) addItem(button.closest("[data-list]")).querySelector("input, select, textarea")?.focus();
  if ("removeItem" in button.dataset) {
    const list = button.closest("[data-list]");
    list.dataset.next ??= list.querySelectorAll(":scope > .list-item").length;
    button.closest(".list-item").remove();
    list.dispatchEvent(new Event("change", { bubbles: true }));
  }
});

document.addEventListener("htmx:beforeCleanupElement", ({ target }) => target.tomselect?.destroy());
htmx.onLoad(enhance);
enhance(document);
