// Sends the task's version with every edit, shows whether everything is saved, and tries again when it is not.
import { forget, hasTyping, hideNotice, isUnsaved, remember, showNotice, unsent, writtenMeanwhile } from "./typing.js";

const AUTOSAVE_DELAY = 500;
const RETRY_DELAY = 3000;
const LABELS = { saved: "Saved", saving: "Saving…", retrying: "Not saved yet. Trying again…", typed: "Not saved yet", failed: "Not saved" };

const indicator = document.getElementById("save-state");
const section = () => document.getElementById("section");
const timers = new WeakMap();
// The forms that are saving themselves. By name, since a form can be swapped for a fresh copy meanwhile.
const autosaving = new Set();
const underWay = new Map(); // by request: its form and the typing that it carries
const answers = new WeakMap(); // by element: what to add to its next request, after a question
let trouble = null; // "retrying" or "failed", until an edit gets through
let whenSaved = null;
let knownVersion = section().dataset.version;

const isEdit = ({ verb, elt }) => verb === "post" && !elt.closest("[data-preview]");
const savesItself = (element) => "autosave" in element.dataset;
const unsavedForms = () => [...document.querySelectorAll("form[data-keep]:not(dialog:not([open]) *)")].filter(isUnsaved);

// A link to another section, if typing there never reached the server.
function unsavedElsewhere() {
  const links = [...(document.getElementById("kept-elsewhere")?.content.children ?? [])];
  return links.find(({ dataset }) => hasTyping(dataset.kept) && !document.querySelector(`[data-keep=${dataset.kept}]`));
}

// Worked out afresh each time: that one edit got through says nothing of the other forms.
function currentState() {
  const forms = unsavedForms();
  if (underWay.size || forms.some((form) => autosaving.has(form.dataset.keep))) return trouble === "retrying" ? trouble : "saving";
  if (trouble === "failed" || forms.some(savesItself)) return "failed";
  return forms.length ? "typed" : "saved";
}

function refresh() {
  if (indicator.dataset.state === "viewing") return;
  const state = currentState();
  const link = state === "saved" && unsavedElsewhere();
  indicator.dataset.state = link ? "failed" : state;
  if (indicator.textContent !== (link?.textContent ?? LABELS[state])) indicator.replaceChildren(link ? link.cloneNode(true) : LABELS[state]);
  if (state === "saving") return;
  const then = whenSaved;
  whenSaved = null;
  if (state === "saved" || state === "typed") then?.();
}

function stopTimer(form) {
  clearTimeout(timers.get(form));
  timers.delete(form);
}

function saveNow(form) {
  stopTimer(form);
  if (form.isConnected && isUnsaved(form)) htmx.trigger(form, "save");
}

function saveSoon(form, delay) {
  autosaving.add(form.dataset.keep);
  stopTimer(form);
  timers.set(form, setTimeout(() => saveNow(form), delay));
}

function stopSaving(form) {
  autosaving.delete(form.dataset.keep);
  stopTimer(form);
}

function typed({ target, type, isTrusted }) {
  const form = target.closest("form[data-keep]");
  if (!form) return;
  // The browser's own "change" repeats an "input", whose text may have been saved since.
  if (type === "input" || !isTrusted) remember(form, target);
  if (savesItself(form) && isUnsaved(form) && !document.querySelector("#conflict[open]")) saveSoon(form, type === "change" ? 0 : AUTOSAVE_DELAY);
  refresh();
}

function announceVersion() {
  if (knownVersion === section().dataset.version) return;
  knownVersion = section().dataset.version;
  document.body.dispatchEvent(new Event("task-changed"));
}

// The server holds an edit back with a question: the task was changed elsewhere, or it is handed in.
function ask({ xhr, target, etc, requestConfig: { elt, path, formData } }) {
  const dialog = document.getElementById("conflict");
  const sendAgain = (answer) => {
    // One edit can meet both questions, so the earlier answer goes along.
    const earlier = ["version", "overwrite", "withdraw"].map((name) => [name, formData.get(name) ?? ""]);
    answers.set(elt, { ...Object.fromEntries(earlier), ...answer });
    dialog.close();
    if (savesItself(elt)) htmx.trigger(elt, "save");
    else htmx.ajax("post", path, { source: elt, target, swap: etc.swapOverride, values: formData });
  };
  const actions = {
    reload: () => location.reload(),
    overwrite: () => sendAgain({ version: xhr.getResponseHeader("Task-Version"), overwrite: "yes" }),
    withdraw: () => sendAgain({ withdraw: "yes" }),
  };
  dialog.close();
  dialog.innerHTML = xhr.responseText;
  for (const button of dialog.querySelectorAll("[data-resolve]")) button.onclick = actions[button.dataset.resolve];
  // To a cell's editor behind it, an answer would be a click elsewhere, which sends the cell again or closes it.
  dialog.onmousedown = (event) => event.stopPropagation();
  dialog.showModal();
  if (savesItself(elt)) {
    stopSaving(elt);
    showNotice(elt);
  }
}

function succeeded({ xhr, requestConfig }) {
  const { form, typing } = underWay.get(xhr);
  if (form) forget(form, typing);
  if (form && !isUnsaved(form)) stopSaving(form);
  trouble = null;
  // After "Save mine on top" the rest of the page is out of date, and editing it would overwrite unseen.
  if (requestConfig.formData.get("version") !== section().dataset.version) return location.reload();
  section().dataset.version = xhr.getResponseHeader("Task-Version") ?? section().dataset.version;
  announceVersion();
}

function failed({ detail: { xhr, requestConfig } }) {
  if (!isEdit(requestConfig)) return;
  const { elt } = requestConfig;
  const passes = xhr.status === 0 || xhr.status === 401 || xhr.status >= 502;
  if (passes && savesItself(elt)) {
    trouble = "retrying";
    return saveSoon(elt, RETRY_DELAY);
  }
  if (savesItself(elt)) stopSaving(elt);
  // A refusal has its own message, and leaves nothing unsaved but what is still in a form.
  trouble = xhr.status === 422 ? null : "failed";
  whenSaved = null;
}

document.addEventListener("input", typed);
document.addEventListener("change", typed);

// Typing is queued ahead of an edit that comes after it, so that what it quotes follows that edit.
document.addEventListener("htmx:confirm", ({ detail }) => {
  if (!isEdit(detail) || savesItself(detail.elt)) return;
  for (const form of unsavedForms()) if (timers.has(form) && trouble !== "retrying") saveNow(form);
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.verb !== "post") return;
  const added = { version: section().dataset.version, ...answers.get(detail.elt) };
  answers.delete(detail.elt);
  // Only what this person touched is saved, so other fields keep what others wrote.
  if (savesItself(detail.elt)) added.changed = Object.keys(unsent(detail.elt)).join(" ");
  for (const [name, value] of Object.entries(added)) detail.formData.set(name, value);
});

document.addEventListener("htmx:beforeRequest", ({ detail: { xhr, elt, requestConfig } }) => {
  if (!isEdit(requestConfig)) return;
  // A button inside a form that saves itself does something else, and does not save the form.
  const form = savesItself(elt) ? elt : elt.closest("form[data-keep]:not([data-autosave])");
  underWay.set(xhr, { form, typing: form && unsent(form) });
  xhr.addEventListener("loadend", () => {
    underWay.delete(xhr);
    refresh();
  });
  refresh();
});

// This comes before the swap, so that a fresh form is not filled with what was just saved.
document.addEventListener("htmx:beforeOnLoad", (event) => {
  const { xhr } = event.detail;
  if (!underWay.has(xhr)) return;
  if (xhr.status === 409) {
    event.preventDefault();
    trouble = whenSaved = null;
    ask(event.detail);
  } else if (xhr.status < 400) succeeded(event.detail);
  else failed(event);
});

// A form that was swapped while it was saving itself carries on, unless that would overwrite text that the edit rewrote.
document.addEventListener("typing-restored", ({ target: form }) => {
  if (!autosaving.has(form.dataset.keep)) return;
  if (writtenMeanwhile(form).length) return stopSaving(form);
  hideNotice(form);
  saveSoon(form, AUTOSAVE_DELAY);
});

document.addEventListener("htmx:sendError", failed);
document.addEventListener("htmx:timeout", failed);
document.addEventListener("htmx:afterSettle", announceVersion);
document.addEventListener("htmx:afterSettle", refresh);
document.addEventListener("close", refresh, true);
window.addEventListener("storage", refresh);

document.addEventListener("click", (event) => {
  // An edit that failed and is then given up leaves nothing unsaved.
  if (event.target.closest("[data-cancel]")) {
    if (trouble === "failed") trouble = null;
    refresh();
  }
  const link = event.target.closest("a[href]:not([hx-get], [target], [download])");
  if (!link || event.ctrlKey || event.metaKey || indicator.dataset.state !== "saving") return;
  event.preventDefault();
  whenSaved = () => location.assign(link.href);
  for (const form of unsavedForms().filter(savesItself)) saveSoon(form, 0);
});

refresh();
