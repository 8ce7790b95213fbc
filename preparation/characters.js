// Each character that the page shows, as the fields of words.Character, in CSS pixels and in the document's order.
(() => {
  const canvas = document.createElement("canvas").getContext("2d");
  const graphemes = new Intl.Segmenter();
  const nodes = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  const characters = [];
  let afterSpace = true, lastBlock = null;
  for (let node; (node = nodes.nextNode()); ) {
    let block = node.parentElement;
    while (getComputedStyle(block).display === "inline") block = block.parentElement;
    afterSpace ||= block !== lastBlock;
    lastBlock = block;

    // A range is as high as its font's ascent and descent, which places the baseline within it.
    const style = getComputedStyle(node.parentElement);
    canvas.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    const { fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = canvas.measureText("x");
    for (const { segment, index } of graphemes.segment(node.data)) {
      if (/^\s+$/.test(segment)) {
        afterSpace = true;
        continue;
      }
      range.setStart(node, index);
      range.setEnd(node, index + segment.length);
      // The first character of a wrapped line may also have an empty box at the end of the line before.
      const box = [...range.getClientRects()].at(-1);
      if (!box) continue;
      const baseline = box.top + (box.height * ascent) / (ascent + descent);
      characters.push([segment, box.left, box.right, baseline, parseFloat(style.fontSize), afterSpace]);
      afterSpace = false;
    }
  }
  return { characters, height: document.documentElement.getBoundingClientRect().height };
})();
