// The packed package, installed in a fresh project and used from Node.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import type * as Package from "../src/index.ts";
import { WEB } from "../tools/weights.ts";
import { assertSameWords, rgbaOf, stagesOf } from "./reference.ts";

using project = mkdtempDisposableSync(join(tmpdir(), "cfts-project-"));
const run = (cwd: string, command: string, ...parts: string[]) =>
  execFileSync(command, parts, { cwd, encoding: "utf8", stdio: "pipe", timeout: 300_000 }).trim();

const archive = run(WEB, "npm", "pack", "--silent", "--pack-destination", project.path);
writeFileSync(join(project.path, "package.json"), '{ "type": "module" }');
run(project.path, "npm", "install", "--prefer-offline", "--ignore-scripts", "--no-audit", `./${archive}`);
const { Spotter } = createRequire(join(project.path, "index.js"))("cfts-jax") as typeof Package;
const spotter = await Spotter.load();

const textOf = ({ lines }: Package.Result) => lines.map(({ text }) => text).join("\n");
const refusal = (message: RegExp) => ({ name: "InputError", message });

let folders = 0;
function changedModel(change: (description: { alphabet: string; decoding: object }) => object): string {
  const folder = join(project.path, `my model #${++folders}`);
  cpSync(join(project.path, "node_modules/cfts-jax/weights/fast"), folder, { recursive: true });
  const description = JSON.parse(readFileSync(join(folder, "model.json"), "utf8")) as Parameters<typeof change>[0];
  writeFileSync(join(folder, "model.json"), JSON.stringify({ ...description, ...change(description) }));
  return folder;
}

await test("a typed program compiles, reads, and ends by itself", () => {
  const program = `import { type Result, Spotter } from "cfts-jax";
    const result: Result = await (await Spotter.load()).read({ data: new Uint8Array(24), width: 3, height: 2 });
    // @ts-expect-error a path is no source
    export const wrong = (spotter: Spotter) => spotter.read("sign.png");
    console.log(JSON.stringify(result));`;
  writeFileSync(join(project.path, "main.ts"), program);
  run(project.path, join(WEB, "node_modules/.bin/tsc"), "--strict", "--noEmit", "--module", "nodenext", "main.ts");
  assert.deepEqual(JSON.parse(run(project.path, "node", "main.ts")), {
    width: 3,
    height: 2,
    words: [],
    lines: [],
    unread: [],
  });
});

await test("pictures that are read at once come out as in Python", async () => {
  const readAndCompare = async (name: string) =>
    assertSameWords(textOf(await spotter.read(rgbaOf(name))), stagesOf(name).result);
  await Promise.all(["street", "notice", "east-asian"].map(readAndCompare));
});

await test("a user's folder brings its own settings", async () => {
  const model = changedModel(({ decoding }) => ({ decoding: { ...decoding, least_run_score: 1 } }));
  assert.deepEqual((await (await Spotter.load({ model })).read(rgbaOf("street"))).words, []);
});

await test("without the second reader, East Asian text is left unread", async () => {
  const result = await (await Spotter.load({ secondReader: "" })).read(rgbaOf("east-asian"));
  assert.doesNotMatch(textOf(result), /\p{sc=Han}/u);
  assert.ok(result.unread.length);
});

await test("a bad folder is refused, by its file and the cause", async () => {
  const load = (change: Parameters<typeof changedModel>[0]) => Spotter.load({ model: changedModel(change) });
  await assert.rejects(Spotter.load({ model: "nowhere" }), refusal(/nowhere\/model.json: ENOENT/));
  await assert.rejects(
    load(() => ({ architecture: "paper" })),
    refusal(/its architecture is paper/),
  );
  await assert.rejects(
    load(() => ({ format_version: 99 })),
    refusal(/its format is 99/),
  );
  await assert.rejects(
    load(() => ({ decoding: { tallest: "high" } })),
    refusal(/tallest cannot be "high"/),
  );
  await assert.rejects(
    load(() => ({ decoding: { talest: 1 } })),
    refusal(/no decoding setting talest/),
  );
  await assert.rejects(
    load(({ alphabet }) => ({ alphabet: alphabet + "☃" })),
    refusal(/read.onnx: .* the alphabet/),
  );
  const model = changedModel(() => ({}));
  writeFileSync(join(model, "find.onnx"), "not a network");
  await assert.rejects(Spotter.load({ model }), refusal(/find.onnx: /));
});

await test("bad pixels are refused", async () => {
  const data = new Uint8Array(12);
  await assert.rejects(spotter.read({ data, width: 2, height: 2 }), refusal(/12 bytes are not the RGBA pixels/));
  await assert.rejects(spotter.read({ data, width: 0, height: 3 }), refusal(/is 0 × 3/));
  await assert.rejects(spotter.read({ data, width: 20000, height: 20000 }), refusal(/70 megapixels/));
  await assert.rejects(spotter.read(new Blob([data])), refusal(/only browsers decode/));
});
