// Letters that Latin, Cyrillic and Greek draw alike. To the eye they are one shape, so the word settles the script.

import { twins } from "../constants.ts";
import { argmax, mean, range, split, sum } from "../lists.ts";

const { LEAST_SHARE, STRAY, TWINS } = twins;
const SCRIPTS = [/(?![ªº])(?=\p{L})[\p{sc=Latin}µ]/u, /(?=\p{L})\p{sc=Cyrillic}/u, /(?=\p{L})\p{sc=Greek}/u];

interface Seen {
  probabilities: Float32Array;
  spaced: boolean;
  strip: number;
}

/** Latin is 0, and what has no script is -1. */
export const scriptOf = (character: string) => SCRIPTS.findIndex((script) => script.test(character));

/** Tables over the classes of an alphabet. */
export class Twins {
  private readonly scripts: number[];
  private readonly members: number[][]; // of each script
  private readonly others: number[][]; // each class's twins
  private readonly shapes: string[][];
  private readonly alike: number[][] = [];

  constructor(alphabet: string[]) {
    this.scripts = alphabet.map(scriptOf);
    this.members = SCRIPTS.map((_, script) => range(alphabet.length).filter((index) => this.scripts[index] === script));
    this.others = alphabet.map((character, own) => {
      const group = TWINS.find((each) => each.includes(character)) ?? "";
      return Array.from(group, (twin) => alphabet.indexOf(twin)).filter((index) => index >= 0 && index !== own);
    });
    const groups = [...TWINS, "Il1|"];
    this.shapes = alphabet.map((each) => [each.toLowerCase(), ...groups.filter((group) => group.includes(each))]);
  }

  /** The probability of a character's shape, if it is of that class. */
  pooled(probabilities: Float32Array, index: number): number {
    let chance = probabilities[index];
    for (const twin of this.others[index]) chance += probabilities[twin];
    return chance;
  }

  /** The probability of the best class or one drawn like it: "o" against "O" is no doubt that it is there. */
  shapeConfidence(probabilities: Float32Array): number {
    const best = argmax(probabilities);
    const isAlike = (index: number) => this.shapes[index].some((shape) => this.shapes[best].includes(shape));
    return sum((this.alike[best] ??= range(this.shapes.length).filter(isAlike)), (index) => probabilities[index]);
  }

  /** The class of each character, with one script for each run of letters unless a letter rules that out. */
  settled(seen: Seen[]): number[] {
    const classes = seen.map(({ probabilities }) => argmax(probabilities));
    const scripts = classes.map((index) => this.scripts[index]);
    if (!scripts.some((script) => script > 0)) return classes;
    const telling = range(seen.length).filter((at) => scripts[at] >= 0 && !this.others[classes[at]].length);
    const runs = split(range(seen.length), (before, at) => seen[at].spaced || scripts[before] < 0 !== scripts[at] < 0);
    return runs.flatMap((run) => {
      const isPlain = run.every((at) => scripts[at] === scripts[run[0]]) && run.some((at) => telling.includes(at));
      if (isPlain || scripts[run[0]] < 0) return run.map((at) => classes[at]);
      // A line with few letters that have no twin leans on the other lines.
      const counts = SCRIPTS.map((_, script) => {
        const own = telling.filter((at) => scripts[at] === script);
        const lent = (twins.LETTERS_FROM_THE_PAGE * (own.length + LEAST_SHARE)) / (telling.length + 1);
        return sum(own, (at) => seen[at].strip === seen[run[0]].strip) + lent;
      });
      return this.inOneScript(
        run.map((at) => seen[at].probabilities),
        counts.map((count) => count / sum(counts)),
      );
    });
  }

  private inOneScript(letters: Float32Array[], lineShares: number[]): number[] {
    const options = this.members.map((members, script) => {
      const picks = letters.map((probabilities) => {
        const shapes = members.map((index) => this.pooled(probabilities, index));
        return { index: members[argmax(shapes)], chance: Math.max(0, ...shapes) };
      });
      const said = mean(letters, (probabilities) => sum(members, (index) => probabilities[index]));
      const prior = Math.log(said + LEAST_SHARE) + twins.LINE_WEIGHT * Math.log(lineShares[script] + LEAST_SHARE);
      return { picks, merit: prior + sum(picks, ({ chance }) => Math.log(chance + STRAY)) };
    });
    const { picks } = options[argmax(options.map(({ merit }) => merit))];
    return picks.map(({ index, chance }, at) => (chance > STRAY ? index : argmax(letters[at])));
  }
}
