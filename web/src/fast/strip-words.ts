// The reader's decoding: from the characters in a row to words, with their scores and outlines.

import { type Band, directions, middle, type Rung, STEPS } from "../bands.ts";
import { layout, stripWords } from "../constants.ts";
import type { Maps } from "../grids.ts";
import { last, mean, range, split, sum } from "../lists.ts";
import { clip, round } from "../numbers.ts";
import { between, minus, plus, scaled } from "../points.ts";
import type { Character, Spelling } from "../text/reading.ts";
import type { Spotted } from "./characters.ts";
import type { Row, Strip } from "./row.ts";

const { FIT_REACH, REACH_BOUNDS } = stripWords;

export interface StripWord {
  strip: number;
  characters: Character[];
  band: Band;
  score: number; // of its shapes, whatever their case or script
  exactScore: number;
  attached: boolean;
}

export function wordsOf(row: Row, outputs: Maps, found: (Spotted & Spelling)[], doubts: number[]): StripWord[] {
  const words = split(found, (_, character) => character.startsWord);
  const edges = words.map((word, at) => edgesOf(row.strips[word[0].strip], word, words[at - 1], words[at + 1]));
  return words.map((word, at) => {
    const [strip, [left, right]] = [row.strips[word[0].strip], edges[at]];
    // The chance that its characters are right, and that its other frames are empty.
    const clear = sum(doubts.slice(Math.max(round(left), 0), round(right)), (doubt) => Math.log1p(-doubt));
    const scoreBy = (chance: "confidence" | "sureness") => {
      const sure = sum(word, (each) => Math.log(Math.max(each.presence * each[chance], stripWords.LEAST_CONFIDENCE)));
      return Math.exp(Math.min(sure + clear, 0));
    };
    const seam = (next: number, otherwise: number) =>
      next && next < words.length && words[next - 1][0].strip === words[next][0].strip
        ? Math.trunc((edges[next - 1][1] + edges[next][0]) / 2)
        : otherwise;
    const lowest = clip(seam(at, strip.first), 0, outputs.width - 1);
    const highest = clip(seam(at + 1, strip.first + strip.frames), lowest + 1, outputs.width);
    const frames = STEPS.map((step) => left + step * (right - left));
    return {
      strip: strip.index,
      characters: word.map(({ text, sureness, frame }) => ({
        text,
        score: sureness,
        point: middle(strip.rungAt(frame)),
      })),
      band: fitted(
        strip,
        frames,
        range(3).map((fit) => fitNear(outputs, layout.READER_FIT + fit, frames, lowest, highest)),
      ),
      score: scoreBy("confidence"),
      exactScore: scoreBy("sureness"),
      attached: !word[0].spaced,
    };
  });
}

/** Where a word starts and ends: at the band's ends or midway to a neighbour, if its characters allow. */
function edgesOf(strip: Strip, word: Spotted[], before?: Spotted[], after?: Spotted[]): [number, number] {
  const [start, end] = [word[0].frame, last(word).frame];
  const pitch = word.length > 1 ? (end - start) / (word.length - 1) : stripWords.USUAL_PITCH;
  const reach = (from: number, neighbour: Spotted | undefined, outer: number) => {
    const isInner = neighbour?.strip === strip.index;
    const wanted = isInner
      ? Math.min(Math.abs(neighbour.frame - from) / 2, stripWords.REACH_INTO_A_SPACE * pitch)
      : outer;
    return clip(wanted, REACH_BOUNDS[0] * pitch, REACH_BOUNDS[1] * pitch);
  };
  return [
    start - reach(start, before?.at(-1), start - strip.frameAt(0)),
    end + reach(end, after?.[0], strip.frameAt(1) - end),
  ];
}

/** One channel of the reader's fit, averaged about each of those frames, and made straight along them. */
function fitNear({ data, channels }: Maps, channel: number, frames: number[], lowest: number, highest: number) {
  const means = frames.map((frame) => {
    const centre = clip(Math.trunc(frame), lowest, highest - 1);
    const [low, high] = [Math.max(centre - FIT_REACH, lowest), Math.min(centre + FIT_REACH + 1, highest)];
    let total = 0;
    for (let at = low; at < high; at++) total += data[at * channels + channel];
    return total / (high - low);
  });
  const slope = sum(STEPS, (step, at) => (step - 0.5) * means[at]) / sum(STEPS, (step) => (step - 0.5) ** 2);
  const level = mean(means);
  return STEPS.map((step) => clip(level + slope * (step - 0.5), -1, 1));
}

/** A band with rungs at those frames, moved, scaled and slanted to where the reader saw the text. */
function fitted(strip: Strip, frames: number[], [shifts, logScales, slants]: number[][]): Band {
  const rungs = frames.map((frame) => strip.rungAt(frame));
  const centres = rungs.map(([top, bottom], at) => between(top, bottom, 0.5 + shifts[at]));
  return directions(centres).map((ahead, at): Rung => {
    const slanted = plus(minus(rungs[at][1], rungs[at][0]), scaled(ahead, slants[at] * strip.height));
    const half = scaled(slanted, Math.exp(logScales[at]) / 2);
    return [minus(centres[at], half), plus(centres[at], half)];
  });
}
