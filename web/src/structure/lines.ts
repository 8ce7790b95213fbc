// A page's structure, from its words alone: columns, then lines, then paragraphs.

import { bandThrough } from "../bands.ts";
import { unspaced } from "../constants.ts";
import { last, range, split } from "../lists.ts";
import { distance } from "../points.ts";
import type { Reading } from "../text/reading.ts";
import { inReadingOrder } from "./columns.ts";
import { paragraphsOf } from "./paragraphs.ts";
import { piecesByDirection, type PlacedWord } from "./pieces.ts";
import { rowsOf } from "./rows.ts";
import { spaced } from "./spacing.ts";

export interface LaidOut {
  words: { index: number; gap: string }[];
  verbatim: boolean;
}

/** Each paragraph's lines, in reading order. Text that runs another way than most comes after it. */
export function paragraphsOfLines(readings: Reading[]): LaidOut[][] {
  // Words that no space parts, as in Chinese and Japanese, are laid out as one.
  const runs = split(range(readings.length), (before, at) => {
    const { attached, characters, lineHeight } = readings[at];
    return (
      !attached ||
      distance(characters[0].point, last(readings[before].characters).point) >= unspaced.FARTHEST * lineHeight
    );
  });
  return piecesByDirection(runs.map((run) => asOneWord(run.map((index) => readings[index])))).flatMap((pieces) => {
    const paragraphs = paragraphsOf(inReadingOrder(pieces).flatMap(rowsOf));
    return spaced(paragraphs).map(({ gaps, verbatim }, paragraph) =>
      paragraphs[paragraph].map(({ words }, row) => ({
        words: words.flatMap((word, at) =>
          runs[word.index].map((index, n) => ({ index, gap: n ? "" : gaps[row][at] })),
        ),
        verbatim,
      })),
    );
  });
}

function asOneWord(run: Reading[]): PlacedWord {
  const characters = run.flatMap((each) => each.characters);
  const band = run.length > 1 ? bandThrough(run.flatMap((each) => each.band)) : run[0].band;
  return {
    letters: characters.map(({ text }) => text),
    band,
    first: characters[0].point,
    last: last(characters).point,
    size: run[0].lineHeight,
  };
}
