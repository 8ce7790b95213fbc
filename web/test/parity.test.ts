// Each stage is given Python's inputs, the networks' outputs among them, and must give Python's outputs.

import assert from "node:assert/strict";
import { test } from "node:test";
import { EastAsianReader } from "../src/fast/east-asian-reader.ts";
import { Engine } from "../src/fast/engine.ts";
import { LineReader } from "../src/fast/line-reader.ts";
import { TwoReaders } from "../src/fast/routing.ts";
import type { Grid, Maps } from "../src/grids.ts";
import { type Result, resultOf } from "../src/result.ts";
import { hasWide, isLetter, isUnspaced } from "../src/text/east-asian.ts";
import type { Reading } from "../src/text/reading.ts";
import { scriptOf } from "../src/text/twins.ts";
import type { Network } from "../src/tiling.ts";
import { assertClose, type Call, gridOf, PICTURES, read, stagesOf } from "./reference.ts";

const MOST_PIXEL_ERROR = 0.3; // on average: Python's coordinates are single floats, so a few pixels round otherwise

/** An engine whose networks check what they are given, and answer as they did in Python. */
function replaying(picture: string, calls: Call[]): Engine {
  const network =
    (name: string): Network =>
    (inputs) => {
      const call = calls.shift() ?? assert.fail(`Python did not run ${name} again`);
      const expected = gridOf(picture, call.inputs);
      assert.deepEqual([name, inputs.height, inputs.width, inputs.channels], [call.network, ...call.inputs.shape]);
      let error = 0;
      for (let at = 0; at < expected.data.length; at++) error += Math.abs(inputs.data[at] - expected.data[at]);
      error /= expected.data.length;
      assert.ok(error <= (call.inputs.isFloat ? 0 : MOST_PIXEL_ERROR), `${call.inputs.file} differs by ${error}`);
      return Promise.resolve(gridOf(picture, call.outputs) as Maps);
    };
  const { alphabet, settings, second } = stagesOf(picture);
  const first = new LineReader(network("read"), Array.from(alphabet), settings);
  if (!second) return new Engine(network("find"), first, settings);
  const other = new EastAsianReader(network("read"), network("classify"), Array.from(second.alphabet), second.settings);
  return new Engine(network("find"), new TwoReaders(first, () => Promise.resolve(other)), settings);
}

function assertSameResult(actual: Result, expected: Result) {
  assert.deepEqual(
    actual.lines.map(({ text }) => text),
    expected.lines.map(({ text }) => text),
  );
  // One unit of the last place; more for a line, whose outline is made of rounded ones.
  const tolerances = { polygon: 0.11, point: 0.11, unread: 0.11, angle: 0.11, score: 0.001 };
  assertClose({ ...actual, lines: [] }, { ...expected, lines: [] }, tolerances);
  assertClose(actual.lines, expected.lines, { polygon: 0.5 }, ".lines");
}

for (const picture of PICTURES) {
  const { calls, levels, settings, result, ...stages } = stagesOf(picture);
  const image = () => gridOf(picture, stages.image) as Grid;

  await test(`${picture}: from pixels to text lines`, async () => {
    const left = calls.filter(({ network }) => network === "find");
    assertClose(await replaying(picture, left).find(image()), levels, { band: 0.05, score: 1e-4 });
    assert.deepEqual(left, []);
  });

  await test(`${picture}: from text lines to the result`, async () => {
    const left = calls.filter(({ network }) => network !== "find");
    const readings = await replaying(picture, left).read(image(), levels);
    assert.deepEqual(left, []);
    assertSameResult(resultOf(readings, settings.least_score, result.width, result.height), result);
  });
}

await test("columns, tables, lists and code are laid out alike", () => {
  const pages = read("pages.json") as { readings: Reading[]; result: Result }[];
  for (const { readings, result } of pages)
    assertSameResult(resultOf(readings, 0.5, result.width, result.height), result);
});

await test("every character of the alphabets has the same script and width", () => {
  for (const expected of read("characters.json") as { text: string }[]) {
    const { text } = expected;
    assert.deepEqual(
      { text, script: scriptOf(text), kinds: [hasWide(text), isLetter(text), isUnspaced(text)] },
      expected,
    );
  }
});
