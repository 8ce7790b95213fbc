// Reading bands with the second reader. Only the naming of characters and the parting of words are its own.

import {
  alphabet as alphabets,
  eastAsianReader,
  type eastAsianSettings,
  layout,
  naming,
  strips,
  upright,
} from "../constants.ts";
import { blank, blankMaps, cellAt, type Grid, type Maps } from "../grids.ts";
import { argmax, range, split, sum } from "../lists.ts";
import { wordStarts } from "../text/east-asian.ts";
import type { Spelling } from "../text/reading.ts";
import type { Network } from "../tiling.ts";
import type { Spotted } from "./characters.ts";
import { type Found, type Line, LineReader } from "./line-reader.ts";
import { type Pyramid, type Row, sample } from "./row.ts";

const { FRAME, STRIP_HEIGHT, STRIP_STRETCH } = strips;
const { CELL, CELL_FRAMES } = upright;

export class EastAsianReader extends LineReader {
  protected override readonly usualLength = 2;
  protected override readonly comfortablePitch = 22;
  readonly alphabet: string[];
  private readonly head: Network;

  constructor(network: Network, head: Network, alphabet: string[], settings: typeof eastAsianSettings) {
    super(network, alphabet.slice(0, alphabet.indexOf(alphabets.GATHERED) + 1), settings);
    [this.head, this.alphabet] = [head, alphabet];
  }

  /** Only whole lines: words touch here, so a cut of one would hold pieces of its neighbours. */
  protected override async readAgain(pyramid: Pyramid, found: Found[], lines: Line[]): Promise<Found[]> {
    const isAlone = (word: Found) => found.every((other) => other === word || other.line !== word.line);
    return [
      ...found.filter((word) => !isAlone(word)),
      ...(await super.readAgain(pyramid, found.filter(isAlone), lines)),
    ];
  }

  /** The frames' alphabet ends with the classes for a gathered character on its side and upright. */
  protected override async spell(found: Spotted[], row: Row, outputs: Maps): Promise<Spelling[]> {
    const sideways = this.frameAlphabet.length - 2;
    const gathered = ({ probabilities }: Spotted) => probabilities[sideways] + probabilities[sideways + 1];
    const leanings = row.strips.map(() => 0);
    for (const each of found) leanings[each.strip] += each.probabilities[sideways] - each.probabilities[sideways + 1];
    const named = found.filter((each) => gathered(each) > eastAsianReader.WORTH_NAMING);
    const inColumns = named.filter((each) => leanings[each.strip] > 0);
    const cells = inColumns.length ? await this.outputs(stoodUp(row.pixels, inColumns)) : outputs;
    const features = named.map((each) => {
      const cell = inColumns.indexOf(each);
      const frame =
        cell < 0 ? cellAt(outputs, Math.floor(each.frame)) : cellAt(cells, cell * CELL_FRAMES + (CELL_FRAMES >> 1));
      return frame.subarray(layout.READER_CLASSES + this.frameAlphabet.length);
    });
    const names = new Map((await this.likeliest(features)).map((name, at) => [named[at], name]));
    const spelled = found.map((each) => {
      const [name, share] = [names.get(each), gathered(each)];
      const plain = each.probabilities.fill(0, sideways);
      const index = name && name.chance * share > plain[argmax(plain)] ? name.index : argmax(plain);
      const sureness = index === name?.index ? name.chance * share : plain[index];
      return {
        text: this.alphabet[index],
        sureness,
        confidence: Math.max(this.twins.shapeConfidence(plain), sureness),
      };
    });
    return split(range(found.length), (_, at) => found[at].spaced).flatMap((run) =>
      wordStarts(run.map((at) => spelled[at].text)).map((startsWord, n) => ({ ...spelled[run[n]], startsWord })),
    );
  }

  /** The point-wise head at work. It has columns for the frames' classes too, which it is never taught. */
  private async likeliest(features: Float32Array[]) {
    const names: { index: number; chance: number }[] = [];
    for (const part of split(features, (_, __, at) => at % naming.AT_ONCE === 0)) {
      const inputs = blankMaps(part.length, 1, part[0].length);
      for (const [at, each] of part.entries()) cellAt(inputs, at).set(each);
      const outputs = await this.head(inputs);
      for (const logits of part.map((_, at) => cellAt(outputs, at))) {
        const index = this.frameAlphabet.length + argmax(logits.subarray(this.frameAlphabet.length));
        const [best, likely] = [logits[argmax(logits)], [] as number[]];
        for (let at = 0; at < logits.length; at++) if (logits[at] > best - naming.NEGLIGIBLE) likely.push(logits[at]);
        names.push({ index, chance: 1 / sum(likely, (each) => Math.exp(each - logits[index])) });
      }
    }
    return names;
  }
}

/** A strip with a cell for each character of a vertical line, so that the reader need know a shape only one way round. */
function stoodUp(strip: Grid, characters: Spotted[]): Grid {
  const cells = blank(CELL * characters.length, STRIP_HEIGHT, 1);
  for (let y = 0, at = 0; y < STRIP_HEIGHT; y++) {
    const along = (y + 0.5 - STRIP_HEIGHT / 2) * STRIP_STRETCH - 0.5;
    for (let x = 0; x < cells.width; x++) {
      const across = STRIP_HEIGHT / 2 - ((x % CELL) + 0.5 - CELL / 2) / STRIP_STRETCH - 0.5;
      cells.data[at++] = sample(strip, FRAME * characters[Math.floor(x / CELL)].frame + along, across);
    }
  }
  return cells;
}
