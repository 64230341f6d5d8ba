// The Verifiers section's dialogs: conditions that follow their column, and focus that comes back after a save.
import "./sql-editor.js";
import { unsent } from "./workbench/typing.js";

let opener = null;

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  if (!button.closest("dialog")) opener = button.getAttribute("hx-target") === "#sheet" ? button.id : null;
  if ("removeCondition" in button.dataset) {
    const column = button.closest(".condition").querySelector("select");
    column.value = "";
    column.dispatchEvent(new Event("change", { bubbles: true }));
  }
});

// A claim is one sentence, so Enter begins the next, as it does in the boxes beside it.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches(".claim-fields textarea")) return;
  event.preventDefault();
  if (event.target.value.trim()) event.target.closest(".claim-fields").querySelector("[data-add-item]").click();
});

// In a tall form, the answer to a wording would arrive under the buttons.
document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.matches(".live") && document.activeElement.id === "wording") target.scrollIntoView({ block: "nearest" });
});

// The assay's line follows the page while it has bad news. Opening it goes back to the findings under it.
document.addEventListener("toggle", ({ target }) => {
  if (target.matches(".assay[open]") && target.getBoundingClientRect().top < 0) target.scrollIntoView();
}, true);

// The server draws the conditions, so the lines that kept typing belongs in are not there until it is asked.
document.addEventListener("typing-restored", ({ target: form }) => {
  const conditions = form.querySelector("#conditions");
  if (!conditions) return;
  const values = Object.fromEntries(Object.values(unsent(form)).flat());
  htmx.ajax("post", conditions.getAttribute("hx-post"), { source: conditions, values });
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (document.activeElement !== document.body) return;
  if (target.id === "conditions") [...target.querySelectorAll("select.redraws")].at(-1)?.focus();
  else if (!document.querySelector("dialog[open]")) (document.getElementById(opener) ?? document.getElementById("section")).focus({ preventScroll: true });
});
