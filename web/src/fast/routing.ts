// Which reader reads a line: the first, unless it sees Chinese, Japanese or Korean there and the second agrees.

import { heightOf, lengthOf, rungAt, STEPS } from "../bands.ts";
import { alphabet, routing } from "../constants.ts";
import { most, range, sorted, sum } from "../lists.ts";
import { isLetter } from "../text/east-asian.ts";
import { evidence, evidenceOf, isSpelled, type Reading, textOf } from "../text/reading.ts";
import { merge } from "./duplicates.ts";
import type { EastAsianReader } from "./east-asian-reader.ts";
import type { Line, LineReader, Reader } from "./line-reader.ts";
import { rejoined } from "./rejoining.ts";
import type { Pyramid } from "./row.ts";

const { SURE } = routing;

type ByLine = Map<number, Reading[]>;

const letters = (word: Reading) => sum(word.characters, ({ text }) => isLetter(text));
const isSettled = (words: Reading[] = []) =>
  words.length > 0 && words.every((word) => isSpelled(word) && word.score >= SURE);
const showsEastAsian = (found: ByLine) =>
  [...found.values()].flat().some((word) => textOf(word).includes(alphabet.EAST_ASIAN) && word.score >= routing.SEEN);
const leavesDoubt = (words: Reading[]) =>
  !words.length || words.some((word) => word.characters.length > 2 && word.score < SURE && !letters(word));

async function readInto(found: ByLine, reader: Reader, pyramid: Pyramid, lines: Line[], chosen: number[]) {
  for (const line of chosen) found.set(line, []);
  for (const word of await reader.read(
    pyramid,
    chosen.map((line) => lines[line]),
  ))
    found.get(chosen[word.line])?.push(word);
  return found;
}

export class TwoReaders implements Reader {
  private second?: Promise<EastAsianReader>;
  private readonly first: LineReader;
  private readonly openSecond: () => Promise<EastAsianReader>;

  constructor(first: LineReader, openSecond: () => Promise<EastAsianReader>) {
    [this.first, this.openSecond] = [first, openSecond];
  }

  async read(pyramid: Pyramid, lines: Line[]): Promise<Reading[]> {
    const found = await this.begunByTheFirst(pyramid, lines);
    if (found.size < lines.length || showsEastAsian(found)) {
      this.second ??= this.openSecond().catch((error: unknown) => {
        this.second = undefined; // the next picture tries again
        throw error;
      });
      await this.handOver(await this.second, pyramid, lines, found);
    }
    return [...found].flatMap(([line, words]) => words.map((word) => ({ ...word, line })));
  }

  /** It leaves out the lines that a glimpse shows to be the second's, if a sample says that there are such. */
  private async begunByTheFirst(pyramid: Pyramid, lines: Line[]): Promise<ByLine> {
    const lengths = lines.map(({ band }) => lengthOf(band) / heightOf(band));
    const sample = sorted(range(lines.length), (line) => -lengths[line]).filter((_, at) => at % routing.SAMPLED === 0);
    const found = await readInto(new Map(), this.first, pyramid, lines, sum(lengths) > routing.MUCH_TEXT ? sample : []);
    const unread = range(lines.length).filter((line) => !found.has(line));
    const long = showsEastAsian(found) ? unread.filter((line) => lengths[line] > routing.WORTH_A_GLIMPSE) : [];
    const middles = long.map((line) =>
      STEPS.map((step) => rungAt(lines[line].band, 0.5 + ((step - 0.5) * routing.GLIMPSE) / lengths[line])),
    );
    const seen = await this.first.sees(alphabet.EAST_ASIAN, pyramid, middles);
    return readInto(
      found,
      this.first,
      pyramid,
      lines,
      unread.filter((line) => !seen[long.indexOf(line)]),
    );
  }

  private async handOver(second: EastAsianReader, pyramid: Pyramid, lines: Line[], found: ByLine): Promise<void> {
    const wholes = rejoined(lines.map(({ band }) => band))
      .filter(({ group }) => group.some((line) => !isSettled(found.get(line))))
      .map(({ group, band }) => {
        const power = Math.min(1, (routing.TRUST_LENGTH * heightOf(band)) / lengthOf(band));
        return { group, band, trust: most(group, (line) => lines[line].trust) ** power };
      });
    const read = [...(await readInto(new Map(), second, pyramid, wholes, range(wholes.length))).values()];
    const isFew = sum(read.flat(), (word) => evidence(letters(word), word.score)) < routing.FEW_LETTERS;
    const stands = (word: Reading) =>
      letters(word) > 0 && word.score >= (isFew ? routing.AMONG_FEW : routing.AMONG_MANY);
    const offers = read.map((words) => (words.some(stands) ? words : []));

    // What the second could not make out may be in another script after all.
    const doubted = wholes.flatMap(({ group }, at) => (leavesDoubt(offers[at]) ? group : []));
    await readInto(
      found,
      this.first,
      pyramid,
      lines,
      sorted(
        doubted.filter((line) => !found.has(line)),
        Number,
      ),
    );
    // The second reader has no Cyrillic, and few accents.
    const needsTheFirst = ({ score, characters }: Reading) =>
      score >= SURE &&
      characters.length > 2 &&
      characters.some(({ text }) => /\p{L}/u.test(text) && !second.alphabet.includes(text));
    wholes.forEach(({ group }, at) => {
      const rivals = group
        .flatMap((line) => found.get(line) ?? [])
        .filter((word) => !word.characters.some(({ text }) => text === alphabet.EAST_ASIAN));
      // An East Asian letter counts double, as the first reader may have made two of it.
      const weight = sum(offers[at], (word) => evidence(word.characters.length + letters(word), word.score));
      if (weight <= sum(rivals, evidenceOf)) return;
      for (const line of group) found.set(line, []);
      found.set(group[0], merge(offers[at], rivals.filter(needsTheFirst)));
    });
  }
}
