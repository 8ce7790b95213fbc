import assert from "node:assert/strict";
import { test } from "node:test";
import { matchesIn, transcriptOf } from "../page/transcript.ts";
import type { Result } from "../src/index.ts";
import { read } from "./reference.ts";

const found = (text: string, query: string) => matchesIn(text, query).map(({ start, end }) => text.slice(start, end));

await test("a search ignores case and accents, and keeps its places", () => {
  assert.deepEqual(found("𠮟 İzmir CAFÉ, café", "cafe"), ["CAFÉ", "café"]);
  assert.deepEqual(found("İzmir", " izmir "), ["İzmir"]);
  assert.deepEqual(found("문서 마사 ガス カス", "문서"), ["문서"]);
  assert.deepEqual(found("ガス カス", "カス"), ["カス"]);
});

await test("a search runs over tabs and the ends of lines", () => {
  assert.deepEqual(found("no\nparking\there", "no parking here"), ["no\nparking\there"]);
  assert.deepEqual(found("设定を\n開き", "を開"), ["を\n開"]);
});

await test("a query is text, not a pattern", () => {
  assert.deepEqual(found("a.c abc (x) [y] \\d", "a.c"), ["a.c"]);
  for (const query of ["(x", "[y", "\\d"]) assert.deepEqual(found("a.c abc (x) [y] \\d 1", query), [query]);
  assert.deepEqual(found("abc", "  "), []);
});

await test("only white space lies between the words of a transcript", () => {
  for (const { result } of read("pages.json") as { result: Result }[]) {
    const { text, words } = transcriptOf(result);
    for (const [at, { word, start }] of words.entries())
      assert.equal(text.slice(start, words.at(at + 1)?.start).trim(), word.text);
  }
});
