// Circles through curved text lines.

import { arcs } from "../constants.ts";
import { argmax, mean, pairs, range, sorted, sum } from "../lists.ts";
import { solve } from "../numbers.ts";
import { angle, dot, heading, minus, norm, over, plus, type Point, scaled, times } from "../points.ts";

/** Polar coordinates in which the arc lies along the real axis. */
export interface Arc {
  unroll(point: Point): Point;
  roll(point: Point): Point;
}

/** The best circle, if that is a plausible path for a line of text. */
export function arcThrough(points: Point[], weights: number[], height: number): Arc | undefined {
  const basis = points.map(([x, y]) => [2 * x, 2 * y, 1]);
  const moment = (i: number, j: number) => sum(basis, (b, at) => weights[at] * b[i] * b[j]) + (i === j ? 1e-6 : 0);
  const [x, y] = solve(
    range(3).map((i) => range(3).map((j) => moment(i, j))),
    range(3).map((i) => sum(points, (point, at) => weights[at] * basis[at][i] * dot(point, point))),
  );
  const offsets = points.map((point) => minus(point, [x, y]));
  const [radius, usual] = [sum(offsets, (offset, at) => weights[at] * norm(offset)), mean(offsets, norm)];
  const scatter = Math.sqrt(mean(offsets, (offset) => (norm(offset) - usual) ** 2));
  if (radius < height || norm([x, y]) > arcs.FARTHEST_CENTRE * radius || scatter > arcs.MOST_SCATTER * height) return;
  // The cut in the angle goes through the widest opening of the ring.
  const angles = sorted(offsets.map(angle), Number);
  const openings = pairs([...angles, angles[0] + 2 * Math.PI]).map(([from, to]) => to - from);
  const widest = argmax(openings);
  const middle = scaled(heading(angles[widest] + openings[widest] / 2), -radius);
  return {
    unroll(point) {
      const relative = over(minus(point, [x, y]), middle);
      return [radius * angle(relative), radius * (norm(relative) - 1)];
    },
    roll: ([along, out]) => plus([x, y], times(scaled(middle, 1 + out / radius), heading(along / radius))),
  };
}
