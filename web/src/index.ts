export { InputError } from "./errors.ts";
export type { Pixels, Source } from "./pictures.ts";
export type { Point } from "./points.ts";
export type { Line, Result, Word } from "./result.ts";
export { type Options, Spotter } from "./spotter.ts";
export type { Character } from "./text/reading.ts";
