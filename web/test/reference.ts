// What tests/web_reference.py wrote, and comparing against it.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Settings, TextLine } from "../src/fast/text-lines.ts";
import type { Grid, Maps } from "../src/grids.ts";
import type { Result } from "../src/index.ts";

const FOLDER = process.env.CFTS_REFERENCE ?? assert.fail("run these with: scripts/test tests/test_web.py");

interface Saved {
  file: string;
  shape: [height: number, width: number, channels: number];
  isFloat: boolean;
}

export interface Call {
  network: string;
  inputs: Saved;
  outputs: Saved;
}

export interface Stages {
  alphabet: string;
  settings: Settings;
  second?: { alphabet: string; settings: typeof import("../src/constants.ts").eastAsianSettings };
  image: Saved;
  calls: Call[];
  levels: TextLine[][];
  result: Result;
}

export const pathOf = (...names: string[]) => join(FOLDER, ...names);
export const read = (...names: string[]): unknown => JSON.parse(readFileSync(pathOf(...names), "utf8"));
export const PICTURES = readdirSync(pathOf("pictures"));
export const stagesOf = (picture: string) => read("pictures", picture, "stages.json") as Stages;

export function gridOf(picture: string, { file, shape: [height, width, channels], isFloat }: Saved): Grid | Maps {
  const bytes = new Uint8Array(readFileSync(pathOf("pictures", picture, file)));
  const size = { width, height, channels };
  return isFloat ? { ...size, data: new Float32Array(bytes.buffer) } : { ...size, data: bytes };
}

export function rgbaOf(picture: string) {
  const { data, width, height } = gridOf(picture, stagesOf(picture).image);
  const rgba = new Uint8Array(4 * width * height).map((_, at) => (at % 4 === 3 ? 255 : data[at - (at >> 2)]));
  return { data: rgba, width, height };
}

export const fileOf = (name: string) => pathOf("files", name);
export const resultFor = (name: string) => (read("files", "results.json") as Record<string, Result>)[name];

/** A few pixels round otherwise, which may tip a doubtful word, but none that Python is sure of. */
export function assertSameWords(actual: string, expected: Result) {
  let reached = 0;
  const sure = expected.words.filter(({ score }) => score > 0.8);
  assert.ok(sure.length, "Python is sure of no word");
  for (const { text } of sure) {
    reached = actual.indexOf(text, reached);
    assert.ok(reached >= 0, `${text} is missing or out of order in: ${actual}`);
  }
  const [length, wanted] = [actual, expected.words.map(({ text }) => text).join("")].map(
    (each) => each.replace(/\s/g, "").length,
  );
  assert.ok(Math.abs(length - wanted) <= 0.15 * wanted, `Python read ${wanted} characters, and this: ${actual}`);
}

/** Deep equality, but for numbers, which may differ by the tolerance of the field that they are in. */
export function assertClose(actual: unknown, expected: unknown, tolerances: Record<string, number>, path = "", by = 0) {
  if (typeof actual === "number" && typeof expected === "number") {
    assert.ok(Math.abs(actual - expected) <= by, `${path} is ${actual}, and in Python ${expected}`);
  } else if (actual instanceof Object && expected instanceof Object) {
    assert.deepEqual(Object.keys(actual).sort(), Object.keys(expected).sort(), `${path} has other entries in Python`);
    for (const [key, value] of Object.entries(expected)) {
      assertClose(Reflect.get(actual, key), value, tolerances, `${path}.${key}`, tolerances[key] ?? by);
    }
  } else {
    assert.equal(actual, expected, `${path} is ${JSON.stringify(actual)}, and in Python ${JSON.stringify(expected)}`);
  }
}
