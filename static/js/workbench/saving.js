// Sends the task's version with every edit, shows whether it is saved, and tries again when it is not.
import { forget, remember, unsent } from "./typing.js";

const AUTOSAVE_DELAY = 500;
const RETRY_DELAY = 3000;
const LABELS = { saved: "Saved", saving: "Saving…", retrying: "Not saved yet. Trying again…", failed: "Not saved" };

const indicator = document.getElementById("save-state");
const section = () => document.getElementById("section");
const timers = new Map();
const sentTyping = new WeakMap();
let whenSaved = null;
let knownVersion = section().dataset.version;

const isEdit = ({ verb, elt }) => verb === "post" && !elt.closest("[data-preview]");
const isWaiting = (form) => form.isConnected && Object.keys(unsent(form)).length > 0;

function show(state) {
  indicator.dataset.state = state;
  indicator.textContent = LABELS[state];
  const then = whenSaved;
  if (state !== "saving") whenSaved = null;
  if (state === "saved") then?.();
}

function saveSoon(form, delay) {
  clearTimeout(timers.get(form));
  const save = () => {
    timers.delete(form);
    if (isWaiting(form)) htmx.trigger(form, "save");
    else if (indicator.dataset.state === "saving" && !timers.size && !document.querySelector("form[data-autosave].htmx-request")) show("saved");
  };
  timers.set(form, setTimeout(save, delay));
}

function typed({ target, type, isTrusted }) {
  const form = target.closest("form[data-keep]");
  if (!form) return;
  // The browser's own "change" repeats an "input", whose text may have been saved since.
  if (type === "input" || !isTrusted) remember(form, target);
  if (!("autosave" in form.dataset) || !isWaiting(form)) return;
  if (indicator.dataset.state !== "retrying") show("saving");
  saveSoon(form, type === "change" ? 0 : AUTOSAVE_DELAY);
}

function announceVersion() {
  if (knownVersion === section().dataset.version) return;
  knownVersion = section().dataset.version;
  document.body.dispatchEvent(new Event("task-changed"));
}

function showConflict({ xhr, requestConfig }) {
  const dialog = document.getElementById("conflict");
  dialog.innerHTML = xhr.responseText;
  dialog.querySelector("[data-resolve=reload]").onclick = () => location.reload();
  dialog.querySelector("[data-resolve=overwrite]").onclick = () => {
    section().dataset.version = xhr.getResponseHeader("Task-Version");
    dialog.close();
    // The rest of the page is out of date, and editing it would now overwrite unseen.
    whenSaved = () => location.reload();
    htmx.ajax("post", requestConfig.path, { source: requestConfig.elt, values: requestConfig.formData });
  };
  dialog.showModal();
}

document.addEventListener("input", typed);
document.addEventListener("change", typed);

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.verb !== "post") return;
  detail.formData.set("version", section().dataset.version);
  // Only what this person touched is saved, so other fields keep what others wrote.
  if ("autosave" in detail.elt.dataset) detail.formData.set("changed", Object.keys(unsent(detail.elt)).join(" "));
});

document.addEventListener("htmx:beforeRequest", ({ detail }) => {
  if (!isEdit(detail.requestConfig)) return;
  if (indicator.dataset.state !== "retrying") show("saving");
  const form = detail.elt.closest("form[data-keep]");
  if (form) sentTyping.set(detail.xhr, [form, unsent(form)]);
});

// This comes before the swap, so that a fresh form is not filled with what was just saved.
document.addEventListener("htmx:beforeOnLoad", (event) => {
  const { xhr, requestConfig } = event.detail;
  if (!isEdit(requestConfig)) return;
  if (xhr.status === 409) {
    event.preventDefault();
    show("failed");
    showConflict(event.detail);
  } else if (xhr.status < 400) {
    if (sentTyping.has(xhr)) forget(...sentTyping.get(xhr));
    section().dataset.version = xhr.getResponseHeader("Task-Version") ?? section().dataset.version;
    announceVersion();
    show(timers.size ? "saving" : "saved");
  } else failed(event);
});

function failed({ detail: { xhr, requestConfig } }) {
  if (!isEdit(requestConfig)) return;
  const passes = xhr.status === 0 || xhr.status === 401 || xhr.status >= 502;
  if (passes && "autosave" in requestConfig.elt.dataset) {
    show("retrying");
    saveSoon(requestConfig.elt, RETRY_DELAY);
  } else show("failed");
}

// An edit that was refused and then given up leaves nothing unsaved.
document.addEventListener("click", ({ target }) => {
  const gaveUp = target.closest("[data-cancel]") && !document.querySelector("form[data-autosave]");
  if (gaveUp && indicator.dataset.state === "failed") show("saved");
});
document.addEventListener("htmx:sendError", failed);
document.addEventListener("htmx:timeout", failed);
document.addEventListener("htmx:afterSettle", announceVersion);

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([hx-get], [target], [download])");
  if (!link || event.ctrlKey || event.metaKey || indicator.dataset.state !== "saving") return;
  event.preventDefault();
  whenSaved = () => location.assign(link.href);
  for (const form of timers.keys()) saveSoon(form, 0);
});
