// Rows pasted onto the grid open the paste dialog.
import "../form-errors.js";

document.addEventListener("paste", async (event) => {
  const opener = document.getElementById("paste-rows");
  const text = event.clipboardData.getData("text/plain");
  if (!opener || !text.trim().includes("\n") || event.target.closest("input, textarea, dialog")) return;
  event.preventDefault();
  await htmx.ajax("get", opener.getAttribute("hx-get"), { source: opener, target: "#data-sheet", swap: "innerHTML" });
  const field = document.getElementById("pasted");
  field.value = text;
  field.dispatchEvent(new Event("input", { bubbles: true })); // so that it is kept and previewed, as if pasted there
});

document.addEventListener("input", ({ target }) => {
  if (target.id !== "pasted") return;
  target.form.elements.file.value = "";
  target.form.querySelector("[data-submit]")?.remove(); // until the preview shows what it would add
});

document.addEventListener("change", async ({ target }) => {
  if (target.id !== "upload-file" || !target.files.length) return;
  // The file is sent again with each answer. A copy stays what was previewed, even if the file is saved again.
  const [file] = target.files;
  const copy = new DataTransfer();
  copy.items.add(new File([await file.arrayBuffer()], file.name));
  target.files = copy.files;
  target.form.elements.pasted.value = "";
  for (const answer of document.querySelectorAll("#preview [name]")) answer.disabled = true; // they were about other rows
  htmx.trigger("#preview", "read");
});
