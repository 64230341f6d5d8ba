// Keeps what was typed into a form[data-keep] in this browser until the server has it.
import { addItem, setValue } from "./widgets.js";

const owner = document.getElementById("task").dataset.owner;
const prefix = `typing/${owner}/`;
const keyOf = (form) => prefix + form.dataset.keep;

export const hasTyping = (name) => localStorage.getItem(prefix + name) !== null;
// What this tab typed. The browser's store is shared with other tabs, which must not send or clear each other's typing.
const typedHere = new WeakMap();
export const unsent = (form) => typedHere.get(form) ?? {};

const shown = (form) => JSON.stringify([...new FormData(form)]);
const asServed = new WeakMap();
// A form that saves itself is not served again, so it can only go by what was typed.
export const isUnsaved = (form) => Object.keys(unsent(form)).length > 0 && ("autosave" in form.dataset || shown(form) !== asServed.get(form));

const stored = (form) => JSON.parse(localStorage.getItem(keyOf(form)) ?? "{}");

// By form that saves itself: the text that the server has in each field. It is kept with the typing, to tell later
// whether someone else has written there since.
const onServer = new WeakMap();
const onServerKey = (form) => `${keyOf(form)}/typed-over`;

function textsOf(entries) {
  const texts = {};
  for (const [key, value] of entries) {
    const [name] = key.split(".");
    texts[name] = `${texts[name] ?? ""} ${value}`.trim();
  }
  return texts;
}

export function writtenMeanwhile(form) {
  const [then, now] = [JSON.parse(localStorage.getItem(onServerKey(form)) ?? "{}"), onServer.get(form) ?? {}];
  const mine = Object.entries(textsOf(Object.values(unsent(form)).flat()));
  return mine.filter(([name, text]) => name in then && now[name] && ![then[name], text].includes(now[name])).map(([name]) => now[name]);
}

function store(form, values) {
  localStorage.removeItem(keyOf(form));
  localStorage.removeItem(onServerKey(form));
  if (!Object.keys(values).length) return;
  try {
    localStorage.setItem(keyOf(form), JSON.stringify(values));
    if (onServer.has(form)) localStorage.setItem(onServerKey(form), JSON.stringify(onServer.get(form)));
  } catch (error) {
    if (error.name !== "QuotaExceededError") throw error; // A pasted table can be more than the browser will keep.
  }
}

function without(values, sent) {
  return Object.fromEntries(Object.entries(values).filter(([name, entries]) => JSON.stringify(entries) !== JSON.stringify(sent[name])));
}

// A repeating field is kept whole, under its own name, since its items come and go.
export function remember(form, control) {
  const name = control.closest("[data-list]")?.dataset.list ?? control.name;
  if (!name) return;
  const isPart = ([key, value]) => typeof value === "string" && (key === name || key.startsWith(`${name}.`));
  const typed = { [name]: [...new FormData(form)].filter(isPart) };
  typedHere.set(form, { ...unsent(form), ...typed });
  store(form, { ...stored(form), ...typed });
}

// Typing that went on while the request was under way stays.
export function forget(form, sent = unsent(form)) {
  if (onServer.has(form)) Object.assign(onServer.get(form), textsOf(Object.values(sent).flat()));
  store(form, without(stored(form), sent));
  typedHere.set(form, without(unsent(form), sent));
  hideNotice(form);
}

export function hideNotice(form) {
  form.querySelector(":scope > .restored")?.remove();
}

function restoreList(list, entries) {
  for (const item of list.querySelectorAll(":scope > .list-item")) item.remove();
  const positions = new Set(entries.map(([key]) => parseInt(key.slice(list.dataset.list.length + 1))));
  for (const position of positions) {
    list.dataset.next = position;
    addItem(list);
  }
}

export function showNotice(form) {
  hideNotice(form);
  const notice = document.getElementById("restored-notice").content.firstElementChild.cloneNode(true);
  notice.querySelector("[data-save]").hidden = !("autosave" in form.dataset);
  notice.querySelector("[data-save]").onclick = () => htmx.trigger(form, "save");
  notice.querySelector("[data-discard]").onclick = () => {
    forget(form);
    location.reload();
  };
  const replaced = notice.querySelector("[data-replaces]");
  replaced.lastElementChild.textContent = writtenMeanwhile(form).join("\n\n");
  replaced.hidden = !replaced.lastElementChild.textContent;
  form.prepend(notice);
}

function restore(form) {
  form.autocomplete = "off"; // Or after Back the browser would put its own old copy over newer text, as if that were saved.
  typedHere.set(form, stored(form));
  asServed.set(form, shown(form));
  if ("autosave" in form.dataset) onServer.set(form, textsOf(new FormData(form)));
  for (const [name, entries] of Object.entries(unsent(form))) {
    const list = [...form.querySelectorAll("[data-list]")].find((one) => one.dataset.list === name);
    if (list) restoreList(list, entries);
    for (const control of form.elements) {
      if (control.name !== name && !control.name?.startsWith(`${name}.`)) continue;
      if (control.type !== "file") setValue(control, entries.filter(([key]) => key === control.name).map(([, value]) => value));
    }
  }
  if (shown(form) === asServed.get(form)) return forget(form);
  for (let part = form; (part = part.parentElement.closest("details")); ) part.open = true;
  for (const details of form.querySelectorAll("details")) details.open ||= Object.keys(unsent(form)).some((name) => details.querySelector(`[name="${CSS.escape(name)}"]`));
  showNotice(form);
  form.dispatchEvent(new Event("typing-restored", { bubbles: true }));
}

function restoreAll() {
  for (const form of document.querySelectorAll("form[data-keep]")) if (!typedHere.has(form)) restore(form);
}

document.addEventListener("click", ({ target }) => {
  const form = target.closest("[data-cancel]")?.form ?? target.closest("[data-cancel]")?.closest("form");
  if (form?.dataset.keep) forget(form);
});
// Another tab may since have stored, and cleared, its own typing in the same field.
addEventListener("pagehide", () => {
  for (const form of document.querySelectorAll("form[data-keep]")) if (isUnsaved(form)) store(form, { ...stored(form), ...unsent(form) });
});
htmx.onLoad(restoreAll);
restoreAll();
