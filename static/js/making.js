// The Worlds pages: pickers, refusals beside their forms, and a warning before unsaved typing is left behind.
import "./form-errors.js";
import "./workbench/widgets.js";

let unsaved = null;

document.addEventListener("input", ({ target }) => {
  if (target.closest(".making form:not(#try-form)")) unsaved = target.closest("form");
});

document.addEventListener("htmx:beforeRequest", ({ detail }) => detail.elt.querySelector(".form-error")?.replaceChildren());

document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  if (detail.xhr.status < 400 && unsaved?.contains(detail.elt)) unsaved = null;
});

addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
