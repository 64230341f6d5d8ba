// A refusal is shown in the form that was sent, if that has a place for it.

document.addEventListener("htmx:responseError", (event) => {
  const { xhr, elt } = event.detail;
  const slot = elt.closest("form")?.querySelector(".form-error");
  if (!slot || xhr.status !== 422) return;
  event.preventDefault();
  slot.textContent = xhr.responseText;
  slot.scrollIntoView({ block: "nearest" });
}, true);
