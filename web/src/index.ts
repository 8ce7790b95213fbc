export { InputError } from "./errors.js";
export type { Pixels, Source } from "./pictures.js";
export type { Point } from "./points.js";
export type { Line, Result, Word } from "./result.js";
export { type Options, Spotter } from "./spotter.js";
export type { Character } from "./text/reading.js";
