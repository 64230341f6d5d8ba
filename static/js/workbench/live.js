// The parts of a section that are slower than a page should be arrive in one request, with the marks on the steps.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.elt.id !== "progress") return;
  for (const part of document.querySelectorAll("[data-live]")) {
    part.dataset.live = "asked";
    detail.formData.append("live", part.id);
  }
});

// A section that was swapped in has empty parts, even if the task is as it was.
document.addEventListener("htmx:afterSettle", () => {
  if (document.querySelector("[data-live=empty]")) document.body.dispatchEvent(new Event("task-changed"));
});
