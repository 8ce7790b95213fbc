// Joining the pieces of a line. The finder often breaks East Asian text in the blank half of a full-width sign.

import {
  type Band,
  bandThrough,
  centreOf,
  chordOf,
  heightOf,
  lengthOf,
  middle,
  moved,
  type Rung,
  turnedOver,
} from "../bands.ts";
import { rejoining } from "../constants.ts";
import { last, least, most, sorted, split } from "../lists.ts";
import { angle, dot, heading, minus, over, plus, scaled, times } from "../points.ts";

const { END, LEAST_HEIGHT_RATIO } = rejoining;

/** The lines that make up each whole, and its band. Columns run downward. */
export function rejoined(bands: Band[]): { group: number[]; band: Band }[] {
  const pieces = bands.map((band, line) => {
    const [length, height, chord] = [lengthOf(band), heightOf(band), chordOf(band.slice(END, -END))];
    const ahead = heading(angle(-chord[1] > Math.abs(chord[0]) ? scaled(chord, -1) : chord));
    return { line, band, length, height, ahead, centre: centreOf(band), isShort: length < rejoining.SHORT * height };
  });
  const free = new Set(pieces);
  return sorted(pieces, (each) => -each.length).flatMap((longest) => {
    if (!free.has(longest)) return [];
    const { height, ahead } = longest;
    const inLine = [...free].flatMap((piece) => {
      const [along, across] = over(minus(piece.centre, longest.centre), ahead);
      const isLike =
        Math.abs(dot(piece.ahead, ahead)) > rejoining.LEAST_COSINE && piece.height > LEAST_HEIGHT_RATIO * height;
      const fits = Math.abs(across) < rejoining.MOST_OFFSET * height && LEAST_HEIGHT_RATIO * piece.height < height;
      const reach = (piece.length + rejoining.WIDEST_GAP * height) / 2;
      return fits && (piece.isShort || isLike) ? [{ piece, start: along - reach, end: along + reach }] : [];
    });
    let reached = -Infinity;
    const touching = split(
      sorted(inLine, (each) => each.start),
      (before, each) => each.start > (reached = Math.max(reached, before.end)),
    );
    const group = touching.map((all) => all.map(({ piece }) => piece)).find((all) => all.includes(longest)) ?? [
      longest,
    ];
    for (const piece of group) free.delete(piece);
    const level = ({ band }: typeof longest) => moved(band, (point) => over(point, ahead));
    const whole = through(group.map(level), group.filter((each) => each === longest || !each.isShort).map(level));
    return [{ group: group.map(({ line }) => line), band: bandThrough(moved(whole, (point) => times(point, ahead))) }];
  });
}

/** Rungs as long as all the pieces, along the guides among them. They lie on the real axis, either way round. */
function through(pieces: Band[], guides: Band[]): Rung[] {
  const rightward = guides.map((band) => (last(band)[0][0] > band[0][0][0] ? band : turnedOver(band)));
  if (pieces.length === 1) return rightward[0];
  const along = (rung: Rung) => middle(rung)[0];
  const rungs = sorted(
    rightward.flatMap((band) => band.slice(END, -END)),
    along,
  );
  const slid = (rung: Rung, to: number) => moved([rung], (point) => plus(point, [to - along(rung), 0]));
  return [...slid(rungs[0], least(pieces.flat(), along)), ...rungs, ...slid(last(rungs), most(pieces.flat(), along))];
}
