// A word as a decoder hands it over.

import type { Band } from "../bands.ts";
import { alphabet } from "../constants.ts";
import type { Point } from "../points.ts";

export interface Character {
  text: string;
  score: number;
  point: Point;
}

export interface Spelling {
  text: string;
  sureness: number; // of the character as it is spelled
  confidence: number; // of its shape, whatever its case or script
  startsWord: boolean;
}

export interface Reading {
  line: number; // among those that the reader was given
  characters: Character[];
  band: Band;
  score: number; // it forgives a doubt of case, and a long word its length
  exactScore: number;
  surelyText: boolean; // even if it cannot be read
  lineHeight: number;
  attached: boolean; // no space parts it from the word before
}

type Word = Pick<Reading, "characters" | "score">;

export const textOf = (word: Word) => word.characters.map(({ text }) => text).join("");
export const isSpelled = (word: Word) => !alphabet.UNSPELLED.includes(word.characters[0].text);

/** For choosing between readings of one place: it prefers a whole word to a surely read piece of it. */
export const evidence = (characters: number, score: number) => characters * Math.sqrt(score);
export const evidenceOf = (word: Word) => evidence(word.characters.length, word.score);
