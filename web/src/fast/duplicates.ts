// Choosing between readings of the same text, made at two scales.

import { meanRung, polygonOf } from "../bands.ts";
import { mean, pairs, sorted, sum } from "../lists.ts";
import type { Point } from "../points.ts";
import { evidenceOf, isSpelled, type Reading } from "../text/reading.ts";

/** A coarse reading replaces the fine ones that it covers, if it has more evidence than they have together. */
export function merge(fine: Reading[], coarse: Reading[]): Reading[] {
  if (!fine.length || !coarse.length) return [...fine, ...coarse];
  const outlines = new Map([...fine, ...coarse].map((each) => [each, outlineOf(each)]));
  const shareInside = (reading: Reading, other: Reading) =>
    mean(reading.characters, ({ point }) => outlines.get(other)?.holds(point) ?? false);
  const inOnePlace = (large: Reading, small: Reading) =>
    Math.max(shareInside(large, small), shareInside(small, large)) >= 0.4;
  const [kept, added] = [new Set(fine), new Set<Reading>()];
  for (const reading of sorted(coarse, (each) => -evidenceOf(each))) {
    const covered = [...kept].filter((each) => inOnePlace(reading, each));
    const rivals = covered.filter((each) => meanRung(each.band) >= 0.3 * meanRung(reading.band));
    if (evidenceOf(reading) <= sum(isSpelled(reading) ? rivals : covered, evidenceOf)) continue;
    for (const rival of rivals) kept.delete(rival);
    added.add(reading);
  }
  // Both keep their order, since a word may be attached to the one before it.
  return [...kept, ...coarse.filter((each) => added.has(each))];
}

function outlineOf({ band }: Reading) {
  const edges = pairs([...polygonOf(band), band[0][0]]);
  const [top, bottom] = [Math.min(...edges.map(([[, y]]) => y)), Math.max(...edges.map(([[, y]]) => y))];
  const crossings = (x: number, y: number) =>
    sum(edges, ([a, b]) => a[1] > y !== b[1] > y && x < a[0] + ((y - a[1]) * (b[0] - a[0])) / (b[1] - a[1]));
  return { holds: ([x, y]: Point) => y >= top && y <= bottom && crossings(x, y) % 2 === 1 };
}
