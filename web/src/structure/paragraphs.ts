// Which lines belong together, and whether they are running text.

import { paragraphs as limits } from "../constants.ts";
import { last, least, median, most, pairs, quantile, split, sum } from "../lists.ts";
import { hasWide, isUnspaced } from "../text/east-asian.ts";
import { type Piece, spacesOf } from "./pieces.ts";

const { CELL_GAP, INDENT } = limits;
const LETTERS = String.raw`[\p{L}\p{Nl}\p{No}]+`;
const PLAIN_WORD = new RegExp(`^[("'‘“„«¿¡]?${LETTERS}(?:['’-]${LETTERS})*[-.,;:!?)"'’”»]{0,2}$`, "u");
const LIST_MARKER = new RegExp(`^(?:${limits.MARKER})$`);

export function paragraphsOf(rows: Piece[]): Piece[][] {
  return evenlySpaced(rows).flatMap((group) => {
    const flows = flowsOf(group);
    return mostlyWraps(group, flows) ? split(group, (_, __, at) => !flows[at - 1] || isIndented(group, at)) : [group];
  });
}

/** Lines that run on from one to the next. Each entry of a list or a table is a passage of its own. */
export function passagesOf(rows: Piece[]): Piece[][] {
  return evenlySpaced(rows).flatMap((group) => {
    const flows = flowsOf(group);
    return split(group, (_, __, at) => !flows[at - 1]);
  });
}

export function isProse(rows: Piece[]): boolean {
  const words = rows.flatMap((row) => row.words);
  const plain = sum(words, ({ text }) => PLAIN_WORD.test(text) || hasWide(text));
  return plain >= limits.LEAST_PLAIN * words.length && mostlyWraps(rows, evenlySpaced(rows).flatMap(flowsOf));
}

/** Entries in alphabetical order, each ending in a number. Two such lists are level, but are not one table. */
export function isIndex(rows: Piece[]): boolean {
  const numbered = rows.filter(({ words }) => words.length > 1 && /\d$/.test(last(words).text));
  if (numbered.length < Math.max(limits.FEWEST_ENTRIES, rows.length / 2)) return false;
  const entries = numbered.map(({ words }) => words.map(({ text }) => text.toLowerCase()).join(" "));
  const keys = entries.map((entry) => entry.replace(/^[^\p{L}\p{N}_]+|[^\p{L}_]+$/gu, ""));
  return (
    sum(pairs(keys), ([key, after]) => key < after && /^\p{L}/u.test(key)) >= limits.LEAST_ORDERED * (keys.length - 1)
  );
}

const hasCells = (row: Piece) => most(spacesOf(row)) > CELL_GAP * row.size;

/** A justified line may have wide gaps too, but then all of them are. */
const isTabular = (row: Piece) =>
  hasCells(row) && most(spacesOf(row)) > Math.min(1.5 * least(spacesOf(row)), 3 * CELL_GAP * row.size);

/** Entries of equal length seem to wrap too, but they are short, and begin with capitals or digits. */
function mostlyWraps(rows: Piece[], flows: boolean[]): boolean {
  if (!flows.length || sum(flows) < 0.55 * flows.length || 3 * sum(flows) < rows.length) return false;
  const midSentence = sum(rows, ({ words }) => !/^[\p{Uppercase}\d⁰¹²³⁴-⁹₀-₉①-⑨]/u.test(words[0].text));
  return 3 * midSentence >= rows.length || median(rows.map(({ words }) => words.length)) >= 6;
}

function evenlySpaced(rows: Piece[]): Piece[][] {
  return split(rows, (above, row) => !standsUnder(above, row)).flatMap((stack) => {
    const [pitches, flows] = [pairs(stack).map(([above, row]) => row.middle - above.middle), flowsOf(stack)];
    const [size, wrapped] = [median(stack.map((row) => row.size)), pitches.filter((_, at) => flows[at])];
    const usual =
      wrapped.length > 1 ? quantile(wrapped, 1 / 3) : Math.min(quantile(pitches, 1 / 3), limits.USUAL_LEADING * size);
    return split(stack, (above, row, at) => {
      const farthest = limits.WIDER_LEADING * usual * Math.max(1, row.size / size / 1.1);
      return pitches[at - 1] >= (hasCells(above) && hasCells(row) ? limits.TABLE_LEADING * size : farthest);
    });
  });
}

function standsUnder(above: Piece, row: Piece): boolean {
  const [small, large] = [Math.min(above.size, row.size), Math.max(above.size, row.size)];
  const isFew = Math.min(above.width, row.width) < 3 * large; // a few letters say little of their size
  return (
    above.middle < row.middle &&
    row.middle - above.middle < limits.FARTHEST * large &&
    Math.max(above.left, row.left) < Math.min(above.right, row.right) + 4 * large &&
    large < small * limits.OTHER_SIZE ** (isFew ? 2 : 1)
  );
}

/** For each line but the last, whether it ended because the next word would not fit. */
function flowsOf(group: Piece[]): boolean[] {
  return pairs(group).map(([above, row], at) => {
    const [word, edge] = [row.words[0], most(group.slice(Math.max(0, at - 3), at + 4), (each) => each.right)];
    // Without spaces, a line may break at nearly any character.
    const unbroken = isUnspaced(word.letters[0]) ? row.size : word.right - word.left;
    const isFull = above.right + unbroken + limits.SLACK * above.size > edge;
    const hasWords = above.words.length >= limits.FEWEST_WORDS || hasWide(above.words[0].text);
    const isLong = above.width > limits.NARROWEST_PROSE * above.size && hasWords;
    // A list's marker stands out to the left, or under another: a sentence can put "2." first on a line too.
    const hangs = row.left < above.left - INDENT * row.size || LIST_MARKER.test(above.words[0].text);
    const isItem = row.words.length > 1 && LIST_MARKER.test(word.text) && hangs;
    return isFull && isLong && !isItem && !(isTabular(row) && isTabular(above));
  });
}

function isIndented(group: Piece[], at: number): boolean {
  const [above, row, below] = [group[at - 1], group[at], group.at(at + 1) ?? group[at]];
  return (
    /[.!?:”’"»。！？：」]$/.test(last(above.words).text) &&
    row.left - INDENT * row.size > Math.max(above.left, below.left)
  );
}
