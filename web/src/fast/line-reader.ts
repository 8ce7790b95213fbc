// Reading bands: once as found, turned over if need be, and doubtful words again as the reader says to cut them.

import { type Band, heightOf, lengthOf, turnedOver } from "../bands.ts";
import { alphabet as alphabets, layout, lineReader, strips } from "../constants.ts";
import { cellAt, type Grid, type Maps } from "../grids.ts";
import { argmax, mean, range, split, sum } from "../lists.ts";
import { clip, sigmoid } from "../numbers.ts";
import { evidenceOf, isSpelled, type Reading, type Spelling } from "../text/reading.ts";
import { Twins } from "../text/twins.ts";
import { type Network, runTiled } from "../tiling.ts";
import { spotCharacters, type Spotted, type Thresholds } from "./characters.ts";
import { type Pyramid, Row, type Strip, stripWidth } from "./row.ts";
import { type StripWord, wordsOf } from "./strip-words.ts";

const { FRAME } = strips;
const { OVERLAP, STRETCHES, TILE } = lineReader;

export interface Line {
  band: Band;
  trust: number; // the finder's, which its words' scores take in
}
export interface Reader {
  read(pyramid: Pyramid, lines: Line[]): Promise<Reading[]>;
}
export type Found = StripWord & { line: number };
type Settings = Thresholds & { upside_down_threshold: number; sure_score: number };

const framesOf = (strip: Strip) => range(strip.frames).map((frame) => strip.first + frame);
const widthOf = (band: Band) => stripWidth(lengthOf(band), heightOf(band));

export class LineReader implements Reader {
  protected readonly usualLength: number = 5; // of a word, in characters
  protected readonly comfortablePitch: number = strips.COMFORTABLE_PITCH;
  protected readonly twins: Twins;
  protected readonly frameAlphabet: string[];
  private readonly network: Network;
  private readonly settings: Settings;

  constructor(network: Network, frameAlphabet: string[], settings: Settings) {
    [this.network, this.frameAlphabet, this.settings] = [network, frameAlphabet, settings];
    this.twins = new Twins(frameAlphabet);
  }

  async read(pyramid: Pyramid, lines: Line[]): Promise<Reading[]> {
    let reached = 0;
    const rows = lines.map(({ band }) => Math.floor((reached += widthOf(band)) / lineReader.ROW_WIDTH));
    const found: Found[] = [];
    for (const chosen of split(range(lines.length), (before, line) => rows[before] !== rows[line])) {
      found.push(...(await this.readAgain(pyramid, await this.readUpright(pyramid, lines, chosen), lines)));
    }
    const [counts, heights] = [lines.map(() => 0), lines.map(({ band }) => heightOf(band))];
    for (const word of found) counts[word.line] += word.characters.length;
    return found.flatMap(({ line, characters, band, attached, ...word }): Reading[] => {
      // A long word is not to be punished for its length. And any blob looks like some letter,
      // so a line of one or two needs more evidence than a word does.
      const forgiving = word.score ** Math.min(1, this.usualLength / characters.length);
      const score = (forgiving * lines[line].trust) ** (1 + lineReader.SHORT_LINE_DOUBT / counts[line] ** 2);
      const surelyText = lines[line].trust === 1 && counts[line] >= lineReader.LEAST_SURE_LINE;
      const exactScore = score * Math.min(word.exactScore / Math.max(forgiving, 1e-30), 1);
      const reading = { line, characters, band, attached, score, exactScore, surelyText, lineHeight: heights[line] };
      if (score >= lineReader.HOPELESS) return [reading];
      const unspelled = characters.map((each) => ({ ...each, text: alphabets.OTHER_SCRIPT }));
      return surelyText ? [{ ...reading, characters: unspelled }] : [];
    });
  }

  /** For each band, whether it has a stretch of the script that this class stands for. It spells nothing. */
  async sees(standIn: string, pyramid: Pyramid, bands: Band[]): Promise<boolean[]> {
    if (!bands.length) return [];
    const row = new Row(pyramid, bands);
    const outputs = await this.outputs(row.pixels);
    const shows = (cell: Float32Array) =>
      cell[layout.READER_REGION] > 0 && this.frameAlphabet[argmax(cell.subarray(layout.READER_CLASSES))] === standIn;
    return row.strips.map(
      (strip) => sum(framesOf(strip), (frame) => shows(cellAt(outputs, frame))) >= lineReader.SEEN_FRAMES,
    );
  }

  private async readUpright(pyramid: Pyramid, lines: Line[], chosen: number[]): Promise<Found[]> {
    const first = await this.words(
      new Row(
        pyramid,
        chosen.map((line) => lines[line].band),
      ),
    );
    const doubtful = range(chosen.length).filter((at) => first[at].upsideDown > this.settings.upside_down_threshold);
    const turned = await this.words(
      new Row(
        pyramid,
        doubtful.map((at) => turnedOver(lines[chosen[at]].band)),
      ),
    );
    const better = new Map(
      doubtful.flatMap((at, n) => (turned[n].upsideDown < first[at].upsideDown ? [[at, turned[n]]] : [])),
    );
    const upright = [...first.entries()].filter(([at]) => !better.has(at));
    return [...better, ...upright].flatMap(([at, { words }]) => words.map((word) => ({ ...word, line: chosen[at] })));
  }

  protected async readAgain(pyramid: Pyramid, found: Found[], lines: Line[]): Promise<Found[]> {
    const isDoubtful = (word: Found) =>
      word.score < this.settings.sure_score &&
      word.score ** (1 / word.characters.length) * lines[word.line].trust > lineReader.WORTH_A_SECOND_READING &&
      isSpelled(word);
    const doubtful = found.filter(isDoubtful);
    const stretches = doubtful.map(({ band, characters }) =>
      clip((this.comfortablePitch * characters.length) / widthOf(band), STRETCHES[0], STRETCHES[1]),
    );
    const second = await this.words(
      new Row(
        pyramid,
        doubtful.map(({ band }) => band),
        stretches,
      ),
    );
    const gains = doubtful.map((word, at) => sum(second[at].words, evidenceOf) > evidenceOf(word));
    return [
      ...found.filter((word) => !isDoubtful(word)),
      ...doubtful.filter((_, at) => !gains[at]),
      ...doubtful.flatMap(({ line }, at) => (gains[at] ? second[at].words.map((word) => ({ ...word, line })) : [])),
    ];
  }

  /** For each strip. */
  private async words(row: Row): Promise<{ words: StripWord[]; upsideDown: number }[]> {
    if (!row.strips.length) return [];
    const outputs = await this.outputs(row.pixels);
    const { found, doubts } = spotCharacters(outputs, row, this.frameAlphabet, this.settings);
    const spellings = await this.spell(found, row, outputs);
    const words = wordsOf(
      row,
      outputs,
      found.map((each, at) => Object.assign(each, spellings[at])),
      doubts,
    );
    return row.strips.map((strip) => ({
      words: words.filter((word) => word.strip === strip.index),
      upsideDown: mean(framesOf(strip), (frame) => sigmoid(cellAt(outputs, frame)[layout.READER_UPSIDE_DOWN])),
    }));
  }

  protected spell(found: Spotted[], _row: Row, _outputs: Maps): Spelling[] | Promise<Spelling[]> {
    return this.twins.settled(found).map((index, at) => ({
      text: this.frameAlphabet[index],
      sureness: this.twins.pooled(found[at].probabilities, index),
      confidence: this.twins.shapeConfidence(found[at].probabilities),
      startsWord: found[at].spaced,
    }));
  }

  protected outputs(pixels: Grid): Promise<Maps> {
    const step = FRAME * (pixels.width > TILE / 4 ? 4 : 1);
    return runTiled(this.network, pixels, {
      cell: [FRAME, pixels.height],
      multiple: [step, 1],
      tile: TILE,
      overlap: OVERLAP,
    });
  }
}
