// What every page needs: CSRF, toasts, the connection banner, menus and dialogs.
import "./repeats.js";

const TOAST_SECONDS = 6;
const PROBE_SECONDS = 3;

// Signing in again in another tab changes the token, so it is read afresh for each request.
function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = csrfToken();
  delete detail.parameters.csrfmiddlewaretoken; // Django would prefer the form's copy, which may be old.
});

document.addEventListener("submit", ({ target }) => {
  const field = target.querySelector("[name=csrfmiddlewaretoken]");
  if (field && csrfToken()) field.value = csrfToken();
}, true);

// Toasts. A view sends one with django.contrib.messages, or with the header HX-Trigger: {"toast": …}.

const notices = document.getElementById("notices");

function raise(popover) {
  popover.togglePopover(false);
  popover.showPopover();
}

function toast(message, level = "success") {
  for (const shown of [...notices.children]) {
    if (shown.firstElementChild.textContent === message) shown.remove();
  }
  const notice = document.getElementById("notice").content.firstElementChild.cloneNode(true);
  notice.dataset.level = level;
  notice.firstElementChild.textContent = message;
  notice.querySelector("button").addEventListener("click", () => notice.remove());
  raise(notices);
  notices.append(notice);
  setTimeout(() => notice.remove(), TOAST_SECONDS * 1000 * (level === "error" ? 3 : 1));
}

document.addEventListener("toast", ({ detail }) => toast(detail.message ?? detail.value, detail.level));
for (const message of document.querySelectorAll("#messages > *")) toast(message.textContent, message.dataset.level);

// The banner stays until the server answers again. Then "goldsmith:reconnected" tells pages to send what waited.

const banner = document.getElementById("banner");
let probeTimer;

function showTrouble(kind) {
  for (const text of banner.children) text.hidden = text.dataset.trouble !== kind;
  if (!banner.matches(":popover-open")) banner.showPopover();
  clearTimeout(probeTimer);
  probeTimer = setTimeout(probe, PROBE_SECONDS * 1000);
}

async function probe() {
  const answer = await fetch(banner.dataset.probe).then((response) => response.json()).catch(() => null);
  if (!answer?.signed_in) return showTrouble(answer ? "signed-out" : "offline");
  banner.togglePopover(false);
  document.dispatchEvent(new CustomEvent("goldsmith:reconnected"));
}

document.addEventListener("htmx:sendError", () => showTrouble("offline"));
document.addEventListener("htmx:timeout", () => showTrouble("offline"));
document.addEventListener("htmx:responseError", (event) => {
  const { xhr } = event.detail;
  if (event.defaultPrevented) return; // The page has shown it in a better place.
  if (xhr.status === 401) return showTrouble("signed-out");
  if ([502, 503, 504].includes(xhr.status)) return showTrouble("offline");
  const isMessage = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  toast(isMessage ? xhr.responseText : `That did not work (error ${xhr.status}). Try again.`, "error");
});

// A form that was opened before someone else's change comes back with what changed. One that stays learns its version.

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.xhr.status !== 409 || !detail.xhr.getResponseHeader("HX-Reselect")) return;
  detail.shouldSwap = true;
  detail.isError = false;
});

document.addEventListener("saved-version", ({ target, detail }) => {
  target.closest("form").elements.seen.value = detail.value;
  keepVersion(target.closest("form"));
});

// After Back, the browser puts old typing into a fresh page. The version that it was typed over must come back with it.

const nameOf = (form) => form.getAttribute("id") ?? form.getAttribute("action") ?? "";

function keepVersion(form) {
  const version = form?.autocomplete === "on" && form.elements.seen?.value;
  if (!version || history.state?.seen?.[nameOf(form)] === version) return;
  history.replaceState({ ...history.state, seen: { ...history.state?.seen, [nameOf(form)]: version } }, "");
}

document.addEventListener("input", ({ target }) => keepVersion(target.form));
if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") {
  for (const field of document.querySelectorAll("form [name=seen]")) field.value = history.state?.seen?.[nameOf(field.form)] ?? field.value;
} else if (history.state?.seen) history.replaceState({ ...history.state, seen: null }, "");

// A form[data-unsaved] holds long text that nothing keeps, so the browser asks before leaving it.

document.addEventListener("input", ({ target }) => target.closest("form[data-unsaved]")?.setAttribute("data-unsaved", "yes"));
document.addEventListener("submit", ({ target }) => target.matches("[data-unsaved]") && target.setAttribute("data-unsaved", "no"));
addEventListener("beforeunload", (event) => document.querySelector("form[data-unsaved=yes]") && event.preventDefault());

// Menus, dialogs, confirmations and copy buttons.

function closeMenus(except) {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (menu !== except) menu.open = false;
  }
}

document.addEventListener("click", ({ target }) => {
  closeMenus(target.closest(".dropdown-item") ? null : target.closest("details.menu"));
  const opener = target.closest("[data-open-dialog]");
  if (opener) document.getElementById(opener.dataset.openDialog).showModal();
  target.closest("[data-close-dialog]")?.closest("dialog").close();
  const copier = target.closest("[data-copy]");
  if (copier) copy(document.getElementById(copier.dataset.copy));
});

// Opening a box to write in puts the cursor there at once, or the next keys would be lost or taken for shortcuts.
document.addEventListener("click", (event) => {
  const details = event.target.closest("summary")?.parentElement;
  const box = details?.querySelector(":scope > :is(form, .bulk-menu) :is(textarea, input:not([type]))");
  if (!box || details.open) return;
  event.preventDefault();
  details.open = true;
  box.focus();
});

document.addEventListener("focusin", ({ target }) => closeMenus(target.closest("details.menu")));
document.addEventListener("keydown", ({ key, target }) => {
  if (key !== "Escape") return;
  target.closest("details.menu[open]")?.querySelector("summary").focus();
  closeMenus();
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

async function copy(input) {
  input.select();
  // Browsers keep the clipboard from sites that are neither on HTTPS nor on localhost.
  if (!navigator.clipboard) return toast("Press Ctrl+C to copy it.", "info");
  await navigator.clipboard.writeText(input.value);
  toast("Copied.");
}
