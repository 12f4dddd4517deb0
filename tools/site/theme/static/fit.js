// Give a box of fixed size the largest text, in pixels, with which nothing in it is cut off.
function fitText(box, largest, smallest) {
  const spills = (part) =>
    part.scrollHeight > part.clientHeight + 1 || part.scrollWidth > part.clientWidth + 1;
  function fits(size) {
    box.style.fontSize = `${size}px`;
    return ![box, ...box.querySelectorAll("pre, table, .knobs")].some(spills);
  }
  if (fits(largest)) return;
  let [good, tooLarge] = [smallest, largest];
  while (tooLarge - good > 0.5) {
    const middle = Math.round(good + tooLarge) / 2;
    if (fits(middle)) good = middle;
    else tooLarge = middle;
  }
  box.style.fontSize = `${good}px`;
}
