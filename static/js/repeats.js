// Tells a repeat from something that is meant twice. The server does a request with the same key and contents once.

const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

// The second click of a double click may land on a page that the first has redrawn, where its key would be new.
document.addEventListener("click", (event) => {
  const button = event.detail > 1 && event.target.closest("button");
  if (!button || "repeatable" in button.dataset) return;
  const sendsForm = button.type === "submit" && button.form?.matches("[method=post], [hx-post]");
  if (!sendsForm && !button.matches("[hx-post]")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}, true);

// Under htmx, a press is meant anew only if the answer to the one before had been shown.
// Previews and autosaves, which no press sets off, make nothing and need no key.

const lastSent = new WeakMap();

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.formData.delete("form_key");
  const press = detail.triggeringEvent;
  if (detail.verb !== "post" || !["click", "submit"].includes(press?.type)) return;
  const last = lastSent.get(detail.elt);
  const key = last && press.timeStamp < last.answeredAt ? last.key : newKey();
  lastSent.set(detail.elt, { key, answeredAt: Infinity });
  detail.headers["Idempotency-Key"] = key;
});

document.addEventListener("htmx:beforeOnLoad", ({ detail: { xhr, requestConfig } }) => {
  const isUnknown = xhr.status === 429 || xhr.status >= 500;
  const isLeaving = xhr.getResponseHeader("HX-Redirect") || xhr.getResponseHeader("HX-Refresh");
  const last = lastSent.get(requestConfig.elt);
  if (last && !isUnknown && !isLeaving) last.answeredAt = performance.now();
});

// After Back, a lone button such as "Review the next task" is meant anew. A form that is still filled in is not.
addEventListener("pageshow", () => {
  for (const field of document.querySelectorAll("[name=form_key]")) {
    if (![...field.form.elements].some((one) => one.matches("input:not([type=hidden]), select, textarea"))) field.value = newKey();
  }
});
