// The white space between a line's words: tabs between cells, and in code as many spaces as it has.

import { spacing as limits } from "../constants.ts";
import { last, least, median, most, pairs, quantile, split, sum } from "../lists.ts";
import { round } from "../numbers.ts";
import { hasWide } from "../text/east-asian.ts";
import { isProse } from "./paragraphs.ts";
import { type Piece, spacesOf } from "./pieces.ts";

/** For each paragraph, the gaps before the words of each line, and whether it is a table or code. */
export function spaced(paragraphs: Piece[][]): { gaps: string[][]; verbatim: boolean }[] {
  const pitched = listingsOf(paragraphs).map((listing) => ({ listing, pitch: pitchOf(listing.flat()) ?? 0 }));
  return pitched.flatMap(({ listing, pitch }) => {
    const margin = least(listing.flat(), (row) => row.words[0].first);
    const indent = (row: Piece) => (pitch ? " ".repeat(round((row.words[0].first - margin) / pitch)) : "");
    return listing.map((rows) => {
      const prose = rows.length > 1 && (pitch > 0 || rows.some((row) => wideGaps(row).length)) && isProse(rows);
      const isCode = pitch > 0 && !prose && keepsSpaces(rows, pitch);
      const gaps = rows.map((row, at) => [indent(row), ...(isCode ? inSpaces(row, pitch) : withTabs(rows, at, prose))]);
      const isTable = 2 * sum(gaps, (each) => each.includes("\t")) >= gaps.length;
      return { gaps, verbatim: (isTable || pitch > 0) && !prose };
    });
  });
}

/** The paragraphs of one monospaced listing go together, and any other stands alone. */
function listingsOf(paragraphs: Piece[][]): Piece[][][] {
  let pitch = pitchOf(paragraphs[0]);
  return split(paragraphs, (before, rows) => {
    const [above, row, next, known] = [last(before), rows[0], pitchOf(rows), pitch];
    const drop = row.middle - above.middle;
    const isNear = drop > 0 && drop < 6 * row.size && row.left < above.right + 20 * row.size;
    const fits = (usual: number) =>
      next === undefined
        ? row.words.every((each) => Math.abs(each.last - each.first - (each.letters.length - 1) * usual) < usual / 3)
        : Math.abs(next / usual - 1) < 0.05;
    const continues = isNear && !!known && fits(known);
    if (!continues) pitch = next;
    return !continues;
  });
}

/** Zero for proportional type, and nothing where there is too little to say. */
function pitchOf(rows: Piece[]): number | undefined {
  const words = rows.flatMap((row) => row.words);
  if (words.some(({ text }) => hasWide(text))) return 0; // its squares are all alike, but say nothing of code
  const spans = words
    .filter(({ letters }) => letters.length > 2)
    .map((word) => [word.last - word.first, word.letters.length - 1]);
  const pitch = sum(spans, ([span]) => span) / sum(spans, ([, steps]) => steps);
  if (spans.length < limits.FEWEST_WORDS || pitch <= 0) return undefined;
  const spaces = rows.flatMap((row) => pairs(row.words).map(([word, after]) => after.first - word.last));
  if (spaces.length && quantile(spaces, 1 / 4) < limits.NARROWEST_SPACE * pitch) return 0;
  return median(spans.map(([span, steps]) => Math.abs(span / pitch - steps))) < limits.MOST_UNEVEN ? pitch : 0;
}

/** Indented or numbered lines are code. Any other monospaced block with gaps in it is a table. */
function keepsSpaces(rows: Piece[], pitch: number): boolean {
  const firsts = rows.map((row) => row.words[0]);
  const numbers = firsts.filter(({ text }) => /^\d+$/.test(text)).map(({ text }) => Number(text));
  const isNumbered = 3 * sum(pairs(numbers), ([number, after]) => after === number + 1) > 2 * rows.length;
  return isNumbered || most(firsts, (word) => word.first) - least(firsts, (word) => word.first) > 1.5 * pitch;
}

const inSpaces = (row: Piece, pitch: number) =>
  pairs(row.words).map(([word, after]) => " ".repeat(Math.max(1, round((after.first - word.last) / pitch) - 1)));

/** A gap parts cells if it is very wide, or lines up with one beside it. Justified spaces are all alike. */
function withTabs(rows: Piece[], at: number, prose: boolean): string[] {
  const [row, widths] = [rows[at], spacesOf(rows[at])];
  const beside = [...rows.slice(Math.max(at - 1, 0), at), ...rows.slice(at + 1, at + 2)].flatMap(wideGaps);
  const isEven = !row.level || (prose && most(widths) < 1.5 * least(widths));
  const tabs = wideGaps(row).filter(
    ([left, right]) =>
      beside.some(([start, end]) => Math.min(right, end) - Math.max(left, start) > limits.SHARED * row.size) ||
      (!prose && right - left > limits.SURE_TAB * row.size),
  );
  return row.words.slice(0, -1).map((word) => (!isEven && tabs.some(([left]) => left === word.right) ? "\t" : " "));
}

const wideGaps = (row: Piece) =>
  pairs(row.words)
    .map(([word, after]) => [word.right, after.left])
    .filter(([left, right]) => right - left > limits.NARROWEST_TAB * row.size);
