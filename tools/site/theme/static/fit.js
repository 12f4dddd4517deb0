// Give a box of fixed size the largest text, in pixels, with which nothing in it is cut off.
function fitText(box, largest, smallest) {
  const spills = (part) =>
    part.scrollHeight > part.clientHeight + 1 || part.scrollWidth > part.clientWidth + 1;
  for (let size = largest; size >= smallest; size -= 0.5) {
    box.style.fontSize = `${size}px`;
    if (![box, ...box.querySelectorAll("pre, table, .knobs")].some(spills)) return;
  }
}
