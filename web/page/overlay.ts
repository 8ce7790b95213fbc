// What lies over the picture: each word's outline, and its text, unseen, to select in place.

import type { Point, Result } from "../src/index.ts";
import { angle, distance, minus } from "../src/points.ts";
import type { Span, Transcript } from "./transcript.ts";

const MEASURED_SIZE = 100; // of the type, as in style.css

function outline(points: Point[], kind: string): SVGPolygonElement {
  const polygon = document.createElementNS("http://www.w3.org/2000/svg", "polygon");
  polygon.setAttribute("points", points.join(" "));
  polygon.setAttribute("class", kind);
  polygon.style.setProperty("--height", `${distance(points[0], points[points.length - 1])}px`);
  return polygon;
}

export function drawOutlines(svg: SVGSVGElement, result: Result, { words }: Transcript, matches: Span[]): void {
  const isMatched = (word: Span) => matches.some(({ start, end }) => start < word.end && end > word.start);
  const outlines = document.createDocumentFragment();
  for (const points of result.unread) outlines.append(outline(points, "unread"));
  for (const each of words) outlines.append(outline(each.word.polygon, isMatched(each) ? "word match" : "word"));
  svg.setAttribute("viewBox", `0 0 ${result.width} ${result.height}`);
  svg.style.setProperty("--side", `${Math.min(result.width, result.height)}px`);
  svg.replaceChildren(outlines);
}

/** In the picture's pixels. Each span also holds the white space after its word, for a selection to take along. */
export function layText(layer: HTMLElement, { text, words }: Transcript): void {
  const ruler = new OffscreenCanvas(1, 1).getContext("2d");
  if (!ruler) return;
  ruler.font = `${MEASURED_SIZE}px sans-serif`;
  const spans = document.createDocumentFragment();
  for (const [at, { word, start }] of words.entries()) {
    const [corner, end, below] = [0, word.polygon.length / 2 - 1, word.polygon.length - 1].map((n) => word.polygon[n]);
    const [length, height] = [distance(corner, end), Math.max(distance(corner, below), 1)];
    const span = document.createElement("span");
    span.textContent = text.slice(at && start, words.at(at + 1)?.start);
    const { width } = ruler.measureText(word.text);
    span.style.width = `${width}px`;
    span.style.translate = `${corner[0]}px ${corner[1]}px`;
    span.style.rotate = `${angle(minus(end, corner))}rad`;
    span.style.scale = `${length / width} ${height / MEASURED_SIZE}`; // a browser may have a least size of type
    spans.append(span);
  }
  layer.replaceChildren(spans);
}
