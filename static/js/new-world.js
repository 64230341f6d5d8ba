// Questions and answers are about one file, and so is a refusal.

const questions = document.getElementById("questions");

document.getElementById("source-file")?.addEventListener("change", () => questions.replaceChildren());

questions.addEventListener("htmx:afterSwap", () => {
  document.querySelector(".form-error").textContent = "";
  questions.querySelector("[type=radio]")?.focus();
});
