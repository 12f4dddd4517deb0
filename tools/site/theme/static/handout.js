{
  const button = document.getElementById("print");
  button.hidden = false;
  button.addEventListener("click", () => print());

  // Only the browser knows where the site has been put.
  const address = document.getElementById("address");
  if (address) address.textContent = address.href;

  // The sheet is measured at its size on paper, whatever the screen's.
  const sheet = document.querySelector(".one-side");
  if (sheet) {
    sheet.classList.add("measured");
    fitText(sheet, 15, 9);
    sheet.style.setProperty("--fitted", sheet.style.fontSize);
    sheet.style.fontSize = "";
    sheet.classList.remove("measured");
  }
}
