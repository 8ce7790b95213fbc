// Which word follows which on a line.

import { type Band, chordOf, middle } from "../bands.ts";
import { last, range, sorted } from "../lists.ts";
import { cross, distance, dot, minus, norm, plus, scaled, unit } from "../points.ts";

const [WIDEST_GAP, MOST_OFFSET, LEAST_HEIGHT_RATIO] = [1.3, 0.45, 0.4]; // in text heights

/** The indices of words that follow one another, however their line runs. */
export function chainsOf(bands: Band[]): number[][] {
  const [followers, following, seen] = [new Map<number, number>(), new Set<number>(), new Set<number>()];
  for (const { word, other } of sorted(linksOf(bands), (link) => link.forward)) {
    if (followers.has(word) || following.has(other)) continue;
    followers.set(word, other);
    following.add(other);
  }
  // Words that follow none come first; any left after those stand in a ring.
  return sorted(range(bands.length), (word) => Number(following.has(word))).flatMap((word) => {
    const chain = [];
    for (; !seen.has(word); word = followers.get(word) ?? word) {
      seen.add(word);
      chain.push(word);
    }
    return chain.length ? [chain] : [];
  });
}

function linksOf(bands: Band[]) {
  const endOf = (band: Band, rung: Band[0], near: Band) => {
    return {
      point: middle(rung),
      height: Math.max(distance(...rung), 1),
      ahead: unit(chordOf(near)),
      length: norm(chordOf(band)),
    };
  };
  const starts = bands.map((band, other) => ({ other, ...endOf(band, band[0], band.slice(0, 2)) }));
  return bands.flatMap((band, word) => {
    const end = endOf(band, last(band), band.slice(-2));
    const reach = (end.height * (WIDEST_GAP + MOST_OFFSET)) / LEAST_HEIGHT_RATIO;
    const near = starts.filter(
      ({ point }) => Math.abs(point[1] - end.point[1]) < reach && Math.abs(point[0] - end.point[0]) < reach,
    );
    return near.flatMap((start) => {
      const taller = Math.max(end.height, start.height);
      const step = scaled(minus(start.point, end.point), 1 / taller);
      // The longer word says more about the line's direction.
      const ahead = unit(plus(scaled(end.ahead, end.length), scaled(start.ahead, start.length)));
      const forward = dot(step, ahead);
      const isNext =
        word !== start.other && forward > -0.3 && forward < WIDEST_GAP && Math.abs(cross(step, ahead)) < MOST_OFFSET;
      const isLike =
        dot(end.ahead, start.ahead) > 0.85 && Math.min(end.height, start.height) > LEAST_HEIGHT_RATIO * taller;
      return isNext && isLike ? [{ word, other: start.other, forward }] : [];
    });
  });
}
