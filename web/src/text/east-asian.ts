// The characters of Chinese, Japanese and Korean.

const OWN = "\u3000-\u30ff\u3400-\u9fff\uac00-\ud7a3"; // letters, and the punctuation that has no narrow form
const WIDE = new RegExp(
  `[${OWN}\u2e80-\u2fff\u3100-\u33ff\uf900-\ufaff\uff01-\uff60\uffe0-\uffe6\u{20000}-\u{3ffff}]`,
  "u",
);
const WORD_START = new RegExp(`(?<=[、。，：；！？])(?=[${OWN}])(?![」』】〉》〕、。])`, "g");
const OTHER_WORD = new RegExp(`(?<![^${OWN}])[^${OWN}]*?[0-9A-Za-z][^${OWN}]*`, "g");

/** Whether any of it takes a whole square. */
export const hasWide = (text: string) => WIDE.test(text);
export const isLetter = (character: string) => hasWide(character) && /\p{Lo}/u.test(character);
export const isUnspaced = (character: string) => hasWide(character) && !/[가-힣]/.test(character);

/** In a run without spaces, a clause is a word, and so is a Latin word or a number within one. */
export function wordStarts(characters: string[]): boolean[] {
  const run = characters.map((each) => each[0]).join(""); // one code unit each, so that indices count characters
  const matches = [...run.matchAll(WORD_START), ...run.matchAll(OTHER_WORD)];
  const edges = new Set(matches.flatMap((match) => [match.index, match.index + match[0].length]));
  return characters.map((_, at) => !at || edges.has(at));
}
