// From words at any angle to level pieces of text, which no gutter can cross.

import { type Band, chordOf } from "../bands.ts";
import { pieces as limits } from "../constants.ts";
import { argmax, last, least, most, pairs, quantile, sorted, split, sum } from "../lists.ts";
import { round } from "../numbers.ts";
import { angle, dot, heading, minus, norm, over, plus, type Point, scaled, times } from "../points.ts";
import { hasWide } from "../text/east-asian.ts";
import { chainsOf } from "./linking.ts";

const TURNS = [0, 1, 2, 3].map((turn) => heading((turn * Math.PI) / 2));

export interface PlacedWord {
  letters: string[];
  band: Band;
  first: Point; // the centres of its outer characters
  last: Point;
  size: number; // the height of its line, whatever its own ink
}

/** In axes that run as the page's text does. */
export interface LevelWord extends Record<"index" | "left" | "right" | "first" | "last" | "middle" | "size", number> {
  text: string;
  letters: string[];
}

/** Words that follow one another on a line. Its top and bottom are its core's, so that tight lines do not touch. */
export interface Piece extends Record<"left" | "right" | "top" | "bottom" | "middle" | "size" | "width", number> {
  words: LevelWord[];
  level: boolean;
}

export function pieceOf(words: LevelWord[], level = true): Piece {
  const [left, right] = [least(words, (word) => word.left), most(words, (word) => word.right)];
  const [middle, size] = (["middle", "size"] as const).map((key) =>
    quantile(
      words.map((word) => word[key]),
      1 / 2,
    ),
  );
  return {
    words,
    level,
    left,
    right,
    middle,
    size,
    width: right - left,
    top: middle - size / 4,
    bottom: middle + size / 4,
  };
}

export const spacesOf = (piece: Piece) => pairs(piece.words).map(([word, after]) => after.left - word.right);

/** Those that run in each of the four directions, the commonest first. */
export function piecesByDirection(words: PlacedWord[]): Piece[][] {
  const chains = chainsOf(words.map(({ band }) => band));
  // Characters lie on the line's centre, where an outline follows the ink. A lone one has no direction.
  const steps = chains.map((chain) => {
    const [start, end] = [words[chain[0]], words[last(chain)]];
    return plus(minus(end.last, start.first), scaled(chordOf([start.band[0], last(end.band)]), 0.1));
  });
  const main = mainDirection(steps);
  const turns = steps.map((step) => (round(angle(over(step, main)) / (Math.PI / 2)) + 4) % 4);
  return TURNS.map((quarter, turn) => {
    const ahead = times(main, quarter);
    return chains.flatMap((chain, at) => {
      const isLevel = Math.abs(angle(over(steps[at], ahead))) < limits.LEVEL;
      return turns[at] === turn
        ? piecesOf(
            chain.map((index) => levelled(words[index], index, ahead)),
            isLevel,
          )
        : [];
    });
  }).filter((pieces) => pieces.length);
}

function levelled({ letters, band, size, ...points }: PlacedWord, index: number, ahead: Point): LevelWord {
  const [start, end, along] = [
    over(points.first, ahead),
    over(points.last, ahead),
    band.flat().map((each) => dot(each, ahead)),
  ];
  // Outlines have a margin, which would narrow a gutter.
  const reach = (letter: string) => size * (hasWide(letter) ? limits.HALF_A_SQUARE : limits.HALF_A_LETTER);
  const [left, right] = [
    Math.max(least(along), start[0] - reach(letters[0])),
    Math.min(most(along), end[0] + reach(last(letters))),
  ];
  return {
    index,
    letters,
    text: letters.join(""),
    left,
    right,
    first: start[0],
    last: end[0],
    middle: (start[1] + end[1]) / 2,
    size,
  };
}

function mainDirection(steps: Point[]): Point {
  const quarter = TURNS[argmax(TURNS.map((turn) => sum(steps, (step) => Math.max(dot(step, turn), 0))))];
  const tilt = (step: Point) => angle(over(step, quarter));
  const near = sorted(
    steps.filter((step) => Math.abs(tilt(step)) < Math.PI / 4),
    tilt,
  );
  let rest = sum(near, norm) / 2;
  return times(quarter, heading(tilt(near.find((step) => (rest -= norm(step)) <= 0) ?? steps[0])));
}

function piecesOf(chain: LevelWord[], level: boolean): Piece[] {
  const whole = pieceOf(chain, level);
  // Rows are put together again by their height on the page, which a slanted or curved line does not keep.
  const drift = most(chain, (word) => Math.abs(word.middle - whole.middle));
  if (!level || drift > Math.max(whole.size / 2, limits.MOST_DRIFT * whole.width)) return [whole];
  return split(chain, (word, after) => after.left - word.right > limits.WIDEST_SPACE * whole.size).map((words) =>
    pieceOf(words),
  );
}

function parted(pieces: Piece[], start: (piece: Piece) => number, end: (piece: Piece) => number): Piece[][] {
  let reach = -Infinity;
  return split(sorted(pieces, start, end), (before, piece) => start(piece) > (reach = Math.max(reach, end(before))));
}

/** The groups, from left to right, between which something could pass from top to bottom. */
export const sideBySide = (pieces: Piece[]) =>
  parted(
    pieces,
    (each) => each.left,
    (each) => each.right,
  );
export const oneAboveAnother = (pieces: Piece[], gap = 0) =>
  parted(
    pieces,
    (each) => each.top,
    (each) => each.bottom + gap,
  );
