// The Worlds pages: pickers, the order of choices, refusals beside their forms, and care of unsaved typing.
import "./form-errors.js";
import "./workbench/widgets.js";

let unsaved = null;

document.addEventListener("input", ({ target }) => {
  if (target.closest(".making form:not(#try-form)")) unsaved = target.closest("form");
});

document.addEventListener("click", ({ target }) => {
  const choice = target.closest("[data-move-up]")?.closest(".choice");
  if (!choice?.previousElementSibling) return;
  choice.after(choice.previousElementSibling); // The other moves, so that this one keeps the focus.
  unsaved = choice.closest("form");
});

// Publishing would leave the typing out, and then leave the page.
document.addEventListener("htmx:confirm", (event) => {
  if (!unsaved || !event.detail.elt.matches("[data-needs-saved]")) return;
  event.preventDefault();
  const error = unsaved.querySelector(".form-error");
  error.textContent = "Save this first, or it would not be published. To drop it instead, reload the page.";
  error.scrollIntoView({ block: "nearest" });
});

document.addEventListener("htmx:beforeRequest", ({ detail }) => detail.elt.querySelector(".form-error")?.replaceChildren());

document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  if (detail.xhr.status < 400 && unsaved?.contains(detail.elt)) unsaved = null;
});

addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
