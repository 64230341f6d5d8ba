// Deciding from the keyboard. A decision has no way back, so its key only chooses it, and Ctrl+Enter then makes it.

const form = () => document.getElementById("decision");
const hasOpenComment = () => document.querySelector(".comment:not(.comment-resolved)") !== null;
const chosen = () => form().querySelector("[name=decision].chosen");
let isConfirming = false;

function choose(button, hint = button?.dataset.prompt) {
  chosen()?.classList.remove("chosen");
  button?.classList.add("chosen");
  const line = document.getElementById("comment-hint");
  line.textContent = hint ?? line.dataset.usual;
}

// A decision leaves the page, and with it any comment that was typed but not added.
function showUnsentComment() {
  const unsent = [...document.querySelectorAll(".thread textarea")].find((field) => field.value.trim());
  if (!unsent) return false;
  for (let part = unsent; (part = part.parentElement.closest("details")); ) part.open = true;
  unsent.form.querySelector("[data-unsent]").hidden = false;
  unsent.scrollIntoView({ block: "center" });
  unsent.focus();
  return true;
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("#decision button");
  if (button && "tickNext" in button.dataset) return form().querySelector("[type=checkbox]:not(:checked)")?.click();
  if (button?.name !== "decision") return;
  if (showUnsentComment()) return event.preventDefault();
  const { comment } = form().elements;
  const isExplained = comment.value.trim() || (button.value === "changes_requested" && hasOpenComment());
  const needsWords = button.dataset.ask && !isExplained;
  const isShortcut = !event.isTrusted && !isConfirming;
  if (!needsWords && !isShortcut) return;
  event.preventDefault();
  choose(button, needsWords ? button.dataset.ask : button.dataset.prompt);
  comment.focus();
});

// Ahead of the page's own Ctrl+Enter, which would send the form with no decision.
document.addEventListener("keydown", (event) => {
  if (!event.target.closest("#decision textarea, #decision input")) return;
  if (event.key === "Escape") return choose(null);
  const isSending = event.ctrlKey || event.metaKey;
  if (event.key !== "Enter" || (!isSending && event.target.matches("textarea"))) return;
  event.preventDefault();
  event.stopPropagation();
  if (isSending && chosen()) {
    isConfirming = true;
    chosen().click();
    isConfirming = false;
  } else {
    event.target.blur();
    choose(null, "Now press A to approve, C to ask for changes or R to reject.");
  }
}, true);

// Someone who has turned to another part of the task may come back with another mind.
document.addEventListener("focusin", ({ target }) => {
  if (form() && chosen() && !form().contains(target)) choose(null);
});
