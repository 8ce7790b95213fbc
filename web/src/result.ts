// From readings to the record that `cfts read --format jsonl` prints.

import { chordOf, isStraight, polygonOf } from "./bands.ts";
import { last, least, most, pairs } from "./lists.ts";
import { clip } from "./numbers.ts";
import { angle, between, minus, norm, over, plus, type Point, scaled, times, total } from "./points.ts";
import { type LaidOut, paragraphsOfLines } from "./structure/lines.ts";
import { type Character, isSpelled, type Reading, textOf } from "./text/reading.ts";

export interface Word {
  text: string;
  score: number;
  /** Clockwise from the text's own top left, in pixels of the picture as displayed. */
  polygon: Point[];
  /** Of the reading direction, in degrees clockwise from rightward. */
  angle: number;
  characters: Character[];
  /** Its index in `lines`. */
  line: number;
}

export interface Line {
  text: string;
  polygon: Point[];
  paragraph: number;
  /** In a table or in code, where the line breaks mean something. */
  verbatim: boolean;
}

export interface Result {
  width: number;
  height: number;
  words: Word[];
  lines: Line[];
  /** The outlines of text that was found but could not be read. */
  unread: Point[][];
}

const rounded = (value: number, places = 1) => Math.round(value * 10 ** places) / 10 ** places;

export function resultOf(readings: Reading[], leastScore: number, width: number, height: number): Result {
  const plain = ([x, y]: Point): Point => [rounded(clip(x, 0, width)), rounded(clip(y, 0, height))];
  const outline = ({ band }: Reading) => polygonOf(isStraight(band) ? [band[0], last(band)] : band).map(plain);
  const standing = readings.filter((each) => isSpelled(each) && each.score >= leastScore);
  const unread = [
    ...readings.filter((each) => !isSpelled(each) && (each.surelyText || each.score >= leastScore)),
    ...readings.filter((each) => isSpelled(each) && each.surelyText && each.score < leastScore),
  ];
  const result: Result = { width, height, words: [], lines: [], unread: unread.map(outline) };
  // Unread words hold their places, or a line with one in it would seem to be a table's row.
  const paragraphs = (standing.length ? paragraphsOfLines([...standing, ...unread]) : [])
    .map((lines) => lines.map((line) => withoutUnread(line, standing.length)).filter(({ words }) => words.length))
    .filter((lines) => lines.length);
  for (const [paragraph, lines] of paragraphs.entries()) {
    for (const line of lines) {
      const words = line.words
        .map(({ index }) => standing[index])
        .map((reading) => ({
          text: textOf(reading),
          score: rounded(reading.exactScore, 4),
          polygon: outline(reading),
          angle: rounded((angle(chordOf(reading.band)) * 180) / Math.PI),
          characters: reading.characters.map(({ text, score, point }) => ({
            text,
            score: rounded(score, 4),
            point: plain(point),
          })),
          line: result.lines.length,
        }));
      const text = words.map((word, at) => line.words[at].gap + word.text).join("");
      result.words.push(...words);
      result.lines.push({
        text,
        polygon: around(words.map((word) => word.polygon)),
        paragraph,
        verbatim: line.verbatim,
      });
    }
  }
  return result;
}

function withoutUnread({ words, verbatim }: LaidOut, firstUnread: number): LaidOut {
  const kept = words.flatMap(({ index }, at) => (index < firstUnread ? [at] : []));
  const gapsBefore = (n: number) => (n ? words.slice(kept[n - 1] + 1, kept[n] + 1) : [words[0]]).map(({ gap }) => gap);
  const widest = (gaps: string[]) => gaps.filter(Boolean).sort().at(0) ?? ""; // a tab comes first
  return { words: kept.map((at, n) => ({ index: words[at].index, gap: widest(gapsBefore(n)) })), verbatim };
}

/** One word's own outline, or the rectangle that holds several and runs as they do. */
function around(outlines: Point[][]): Point[] {
  if (outlines.length === 1) return outlines[0];
  const edges = total(outlines.map((outline) => minus(outline[outline.length / 2 - 1], outline[0])));
  const rough: Point = norm(edges) ? edges : [1, 0];
  // From word to word, the direction of a long line is surer than from their edges.
  const steps = pairs(outlines.map((outline) => between(outline[0], last(outline)))).map(([start, after]) =>
    minus(after, start),
  );
  const ahead = plus(rough, scaled(total(steps.filter((step) => Math.abs(angle(over(step, rough))) < 0.2)), 10));
  const level = outlines.flat().map((point) => over(point, ahead));
  const [left, top] = [0, 1].map((axis) => least(level, (point) => point[axis]));
  const [right, bottom] = [0, 1].map((axis) => most(level, (point) => point[axis]));
  const corners: Point[] = [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ];
  return corners.map((corner) => times(ahead, corner)).map(([x, y]) => [rounded(x), rounded(y)]);
}
