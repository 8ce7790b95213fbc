// A result as one text in which each word has its place, and searching that text.

import type { Result, Word } from "../src/index.ts";

export interface Span {
  start: number;
  end: number;
}

export interface Transcript {
  text: string;
  words: (Span & { word: Word })[];
}

export function transcriptOf({ lines, words }: Pick<Result, "lines" | "words">): Transcript {
  const breakBefore = (at: number) => (!at ? "" : lines[at].paragraph === lines[at - 1].paragraph ? "\n" : "\n\n");
  const text = lines.map((line, at) => breakBefore(at) + line.text).join("");
  let end = 0;
  const placed = words.map((word) => {
    const start = text.indexOf(word.text, end);
    return { word, start, end: (end = start + word.text.length) };
  });
  return { text, words: placed };
}

/** It keeps the length in code units, so that places carry over. Hangul and kana keep their marks. */
const folded = (text: string) =>
  text.replace(/[^\s\u3000-\u{10ffff}]/gu, (each) => each.normalize("NFD").toLowerCase()[0]);

/** Case and accents do not count, and a match may run over a line's end. */
export function matchesIn(text: string, query: string): Span[] {
  const characters = Array.from(folded(query.normalize().trim()).replace(/\s+/g, " "));
  if (!characters.length) return [];
  const parts = characters.map((each) => (each === " " ? "\\s+" : each.replace(/[$()*+.?[\\\]^{|}]/, "\\$&")));
  const found = folded(text).matchAll(new RegExp(parts.join("\\n?"), "g"));
  return Array.from(found, (match) => ({ start: match.index, end: match.index + match[0].length }));
}
