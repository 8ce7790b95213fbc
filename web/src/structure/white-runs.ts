// Upright white lines with text on both sides: the places where a gutter may be.

import { columns } from "../constants.ts";
import { last, least, most, sorted } from "../lists.ts";
import { round } from "../numbers.ts";
import type { Piece } from "./pieces.ts";

export interface WhiteRun {
  first: number; // of the strata
  end: number;
  place: number;
}

/** The runs come longest first. `gaps` numbers each stratum's gaps at each place, and is -1 on its ink. */
export function whiteRuns(strata: Piece[][], heights: number[], size: number) {
  const origin = least(strata.flat(), (each) => each.left);
  const width = most(strata.flat(), (each) => each.right) - origin;
  const step = Math.max(columns.STEP * size, width / columns.MOST_STEPS);
  const placeOf = (x: number) => Math.trunc((x - origin) / step);
  const places = Math.trunc(width / step) + 2;
  const gaps = strata.map((stratum) => {
    const row = new Int16Array(places);
    for (const each of stratum) row.fill(-1, placeOf(each.left), placeOf(each.right) + 1);
    let inked = 0;
    return row.map((value) => (value ? (inked++, -1) : inked));
  });
  const outermost = gaps.map((row) => last([...row]));
  const runs: (WhiteRun & { shorter: number; longer: number })[] = [];
  // Running heights of text to the left and right. In single precision, which is what settles ties in Python.
  const [left, right] = [new Float32Array(strata.length + 1), new Float32Array(strata.length + 1)];
  for (let place = 0; place < places; place++) {
    for (let first = 0, end = 0; end <= strata.length; end++) {
      const gap = end < strata.length ? gaps[end][place] : -1;
      if (end < strata.length) {
        left[end + 1] = left[end] + (gap ? Math.fround(heights[end]) : 0);
        right[end + 1] = right[end] + (gap < outermost[end] ? Math.fround(heights[end]) : 0);
      }
      if (gap >= 0) continue;
      const [one, other] = [Math.fround(left[end] - left[first]), Math.fround(right[end] - right[first])];
      if (one >= 2 && other >= 2)
        runs.push({ first, end, place, shorter: Math.min(one, other), longer: Math.max(one, other) });
      first = end + 1;
    }
  }
  const seen = new Set<number>();
  const isNew = ({ first, end }: WhiteRun) => seen.size < seen.add(first * (strata.length + 1) + end).size;
  const ordered: WhiteRun[] = sorted(
    runs,
    (run) => -round(run.shorter),
    (run) => -run.longer,
  ).filter(isNew);
  return { runs: ordered, gaps, xOf: (place: number) => origin + (place + 0.5) * step };
}
