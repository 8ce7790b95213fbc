// A stretch of text as rungs from its top edge to its bottom edge, in reading direction. A band's are evenly spaced.

import { bands } from "./constants.ts";
import { last, mean, pairs, range, sum } from "./lists.ts";
import { clip } from "./numbers.ts";
import { between, cross, distance, minus, type Point, scaled, total, unit } from "./points.ts";

export type Rung = [top: Point, bottom: Point];
export type Band = Rung[];

export const STEPS = range(bands.RUNGS).map((rung) => rung / (bands.RUNGS - 1));

export const middle = ([top, bottom]: Rung) => between(top, bottom);
export const centreOf = (band: Band) => scaled(total(band.map(middle)), 1 / band.length);
export const chordOf = (band: Band) => minus(middle(last(band)), middle(band[0]));
export const polygonOf = (band: Band) => [...band.map(([top]) => top), ...band.map(([, low]) => low).reverse()];
export const turnedOver = (band: Band) => band.map(([top, bottom]): Rung => [bottom, top]).reverse();
export const moved = (band: Band, move: (point: Point) => Point) => band.map(([a, b]): Rung => [move(a), move(b)]);
export const meanRung = (band: Band) => mean(band, (rung) => distance(...rung));

const strides = (band: Band) => pairs(band.map(middle)).map((pair) => distance(...pair));
export const lengthOf = (band: Band) => Math.max(sum(strides(band)), 1);

export const directions = (line: Point[]) =>
  line.map((_, at) => unit(minus(line[Math.min(at + 1, line.length - 1)], line[Math.max(at - 1, 0)])));

/** Square to the line, however the rungs slant. */
export function heightOf(band: Band): number {
  const ahead = directions(band.map(middle));
  const height = mean(band, ([top, bottom], at) => Math.abs(cross(ahead[at], minus(bottom, top))));
  return Math.max(height, 1);
}

const mixed = (a: Rung, b: Rung, share: number): Rung => [between(a[0], b[0], share), between(a[1], b[1], share)];

/** At that share of the way along, or past an end. */
export function rungAt(band: Band, share: number): Rung {
  const place = share * (band.length - 1);
  const piece = Math.floor(clip(place, 0, band.length - 2));
  return mixed(band[piece], band[piece + 1], place - piece);
}

function distancesAlong(rungs: Rung[]): number[] {
  let reached = 0;
  return [0, ...strides(rungs).map((stride) => (reached += Math.max(stride, 1e-3)))];
}

export function bandThrough(rungs: Rung[]): Band {
  const known = distancesAlong(rungs);
  return STEPS.map((step) => {
    const wanted = step * last(known);
    const piece = sum(known.slice(1, -1), (each) => each < wanted);
    return mixed(rungs[piece], rungs[piece + 1], (wanted - known[piece]) / (known[piece + 1] - known[piece]));
  });
}

export function isStraight(band: Band): boolean {
  const [known, tolerance] = [distancesAlong(band), 0.12 * meanRung(band)];
  return band.every((rung, at) =>
    mixed(band[0], last(band), known[at] / last(known)).every((end, side) => distance(end, rung[side]) <= tolerance),
  );
}
