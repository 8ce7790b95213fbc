// Showing a picture and what was read in it. Text goes in as text nodes only, never as markup.

import type { Result } from "../src/index.ts";
import { elements } from "./elements.ts";
import { drawOutlines, layText } from "./overlay.ts";
import { matchesIn, type Span, transcriptOf } from "./transcript.ts";

const { frame, layer, outlines, panel, search } = elements;
const NOTHING: Result = { width: 1, height: 1, words: [], lines: [], unread: [] };

let result = NOTHING;
let transcript = transcriptOf(result);

export const shownText = () => transcript.text;
export const counted = (count: number, one: string, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

export function showPicture(picture: HTMLElement, width: number, height: number): void {
  elements.picture.replaceChildren(picture);
  frame.style.setProperty("--aspect", String(width / height));
  [frame.hidden, elements.welcome.hidden] = [false, true];
  showResult(NOTHING);
}

/** A moving picture gets no text to select. */
export function showResult(next: Result, isLive = false): void {
  [result, transcript] = [next, transcriptOf(next)];
  if (isLive) layer.replaceChildren();
  else layText(layer, transcript);
  elements.copy.disabled = !transcript.text;
  fitLayer();
  showMatches();
}

function fitLayer(): void {
  if (!layer.firstChild) return;
  const { width, height } = result;
  Object.assign(layer.style, { width: `${width}px`, height: `${height}px` });
  layer.style.scale = String(frame.getBoundingClientRect().width / width);
}

function showMatches(): void {
  const matches = matchesIn(transcript.text, search.value);
  drawOutlines(outlines, result, transcript, matches);
  panel.replaceChildren(marked(transcript.text, matches));
  const count = search.value.trim() && counted(matches.length, "match", "matches");
  if (elements.matches.value !== count) elements.matches.value = count; // a screen reader speaks every change
}

function marked(text: string, matches: Span[]): DocumentFragment {
  const parts = document.createDocumentFragment();
  let reached = 0;
  for (const { start, end } of matches) {
    const mark = Object.assign(document.createElement("mark"), { textContent: text.slice(start, end) });
    parts.append(text.slice(reached, start), mark);
    reached = end;
  }
  if (reached < text.length) parts.append(text.slice(reached));
  return parts;
}

function goToNextMatch(): void {
  const marks = [...panel.querySelectorAll("mark")];
  const next = marks.at((marks.findIndex((mark) => mark.className) + 1) % marks.length);
  for (const mark of marks) mark.className = mark === next ? "current" : "";
  next?.scrollIntoView({ block: "nearest" });
}

new ResizeObserver(fitLayer).observe(frame);
search.addEventListener("input", () => {
  showMatches();
  goToNextMatch();
});
search.addEventListener("keydown", ({ key }) => {
  if (key === "Enter") goToNextMatch();
});
// Browsers differ in the white space that they would put between positioned spans.
document.addEventListener("copy", (event) => {
  const selection = getSelection();
  const range = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
  if (!range || range.collapsed || !layer.contains(range.commonAncestorContainer)) return;
  event.clipboardData?.setData("text/plain", range.toString().trimEnd());
  event.preventDefault();
});
