// Choosing a single request hides the conversation's facts, so the page says where they went.
document.addEventListener("change", ({ target }) => {
  if (target.name !== "style") return;
  const hasFacts = [...target.form.querySelectorAll(".facts [name]")].some((box) => box.value.trim());
  document.getElementById("set-aside").hidden = !(hasFacts && target.value === "single");
});
