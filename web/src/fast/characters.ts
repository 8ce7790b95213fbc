// Spotting characters in the reader's frames.

import { alphabet as alphabets, characters, layout } from "../constants.ts";
import { cellAt, type Maps } from "../grids.ts";
import { argmax, mean, range, sorted, split, sum } from "../lists.ts";
import { sigmoid } from "../numbers.ts";
import type { Row } from "./row.ts";

const { SMOOTHING, SURE_FRAME } = characters;
const VANISHING = 20; // under the best logit: skipping such classes saves most of the time, and changes no float

export interface Thresholds {
  character_threshold: number;
  space_threshold: number;
}

export interface Spotted {
  frame: number; // where it stands in the row
  strip: number;
  probabilities: Float32Array;
  presence: number; // the chance that it is there, with no space missed before it
  spaced: boolean; // it follows a space, or begins its strip
}

function softmaxInPlace(values: Float32Array): void {
  const best = values[argmax(values)];
  for (let at = 0; at < values.length; at++)
    values[at] = values[at] > best - VANISHING ? Math.exp(values[at] - best) : 0;
  normalise(values);
}

function normalise(values: Float32Array): Float32Array {
  let total = 1e-12;
  for (let at = 0; at < values.length; at++) total += values[at];
  for (let at = 0, factor = 1 / total; at < values.length; at++) values[at] *= factor;
  return values;
}

/** Also gives, for each frame, the chance that it holds a character that was not spotted. Overwrites the logits. */
export function spotCharacters(outputs: Maps, row: Row, alphabet: string[], thresholds: Thresholds) {
  const frames = range(outputs.width);
  const classesAt = (frame: number) =>
    cellAt(outputs, frame).subarray(layout.READER_CLASSES).subarray(0, alphabet.length);
  const region = frames.map((frame) =>
    row.inStrip(frame) ? sigmoid(cellAt(outputs, frame)[layout.READER_REGION]) : 0,
  );
  const candidates = frames.filter((frame) => region[frame] > characters.WORTH_CLASSIFYING);

  // These are not characters to spot: their shares of the region are counted apart.
  const apart = Array.from(" " + alphabets.UNSPELLED, (each) => alphabet.indexOf(each)).filter((index) => index >= 0);
  const [spaces, ...scripts] = apart.map(() => frames.map(() => 0));
  for (const frame of candidates) {
    const [probabilities, whole] = [classesAt(frame), region[frame]];
    softmaxInPlace(probabilities);
    [spaces, ...scripts].forEach((shares, at) => {
      region[frame] -= shares[frame] = whole * probabilities[apart[at]];
      probabilities[apart[at]] = 0;
    });
  }
  const unspelled = frames.map((frame) => sum(scripts, (shares) => shares[frame]));
  const near = range(SMOOTHING).map((step) => step - (SMOOTHING >> 1));
  const foreign = frames.map((frame) =>
    row.inStrip(frame) ? mean(near, (step) => unspelled[Math.abs(frame + step)]) : 0,
  );
  const foreignFrames = frames.filter((frame) => foreign[frame] >= SURE_FRAME);
  for (const frame of foreignFrames) region[frame] = 0;

  const around = (frame: number) => [frame ? region[frame - 1] : 0, region[frame], region[frame + 1]];
  const fired = candidates.filter((frame) => {
    const [left, here, right] = around(frame);
    return (
      here > SURE_FRAME ||
      (here >= left && here > right && here + Math.max(left, right) > thresholds.character_threshold)
    );
  });
  // Neighbouring frames of one class are one character.
  const surest = split(
    fired,
    (before, frame) => frame > before + 1 || argmax(classesAt(before)) !== argmax(classesAt(frame)),
  ).map((group) => group[argmax(group.map((frame) => region[frame]))]);
  const spelled = surest.map((frame, at) => {
    const [[left, here, right], gap] = [around(frame), sum(spaces.slice(at ? surest[at - 1] + 1 : 0, frame + 1))];
    const spaced = gap > thresholds.space_threshold;
    const presence = (1 - (1 - left) * (1 - here) * (1 - right)) * (spaced ? 1 : 1 - gap);
    const centre = frame + 0.5 + (right - left) / (left + here + right);
    return { frame: centre, probabilities: normalise(classesAt(frame)), presence, spaced, isSpelled: true };
  });
  // A stretch in a script that the model cannot spell becomes a word of that script's one class.
  const standIns = foreignFrames
    .filter((_, at) => at % characters.UNSPELLED_PITCH === 0)
    .map((frame) => {
      const probabilities = new Float32Array(alphabet.length);
      probabilities[apart[1 + argmax(scripts.map((shares) => shares[frame]))]] = 1;
      return { frame: frame + 0.5, probabilities, presence: foreign[frame], spaced: false, isSpelled: false };
    });
  const found = sorted([...spelled, ...standIns], (each) => each.frame).map((each, at, all): Spotted => {
    const { first, index } = row.owners[Math.floor(each.frame)];
    const spaced = each.spaced || !at || all[at - 1].frame < first || all[at - 1].isSpelled !== each.isSpelled;
    return { frame: each.frame, strip: index, probabilities: each.probabilities, presence: each.presence, spaced };
  });

  const accountedFor = new Set([...fired, ...surest.flatMap((frame) => [frame - 1, frame + 1])]);
  return { found, doubts: region.map((chance, frame) => (accountedFor.has(frame) ? 0 : chance)) };
}
