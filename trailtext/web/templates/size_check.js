/* Lambda refuses a much larger file before our code can say why. The form works without this. */
document.getElementById("file").addEventListener("change", ({ target }) => {
  const isLarge = target.files[0]?.size > Number(target.dataset.maxBytes);
  target.setCustomValidity(isLarge ? target.dataset.tooLarge : "");
  target.reportValidity();
});
