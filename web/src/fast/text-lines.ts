// The finder's decoding: from region, affinity and shape maps to a band along each text line.

import { type Band, directions, type Rung, STEPS, turnedOver } from "../bands.ts";
import { type fastSettings, layout, textLines } from "../constants.ts";
import { blank, type Grid, type Maps } from "../grids.ts";
import { last, least, most, range, sum } from "../lists.ts";
import { clip, logit, sigmoid, solve } from "../numbers.ts";
import { angle, heading, minus, norm, over, plus, type Point, times } from "../points.ts";
import { arcThrough } from "./arcs.ts";
import { components, type Run } from "./components.ts";

const { AFFINITY, MAP_STRIDE, REGION, SHAPE } = layout;
const { LOG_HEIGHTS, MOST_TAPER, SLENDERNESS_FOR_TERM } = textLines;

export type Settings = typeof fastSettings;

/** One or more words. Which way up they are is for the reader to say. */
export interface TextLine {
  band: Band;
  score: number;
}

interface Cell {
  point: Point;
  region: number;
  weight: number;
  logHeight: number;
  cos: number;
  sin: number;
}

const meanOf = (cells: Cell[], value: (cell: Cell, index: number) => number) =>
  sum(cells, (cell, index) => cell.weight * value(cell, index));

/** Bands are in the pixels of the finder's input. */
export function findTextLines(maps: Maps, settings: Settings): TextLine[] {
  return components(maskOf(maps, settings), false).flatMap((runs) => {
    const area = sum(runs, ({ start, end }) => end - start);
    if (area < textLines.LEAST_AREA) return [];
    const cells = sampled(maps, runs, clip(Math.floor(area / textLines.ENOUGH_CELLS), 1, textLines.WIDEST_STRIDE));
    const cube = ({ region }: Cell) => region * region * region;
    const score = meanOf(cells, (cell) => cell.region * cube(cell)) / meanOf(cells, cube);
    return score >= settings.least_run_score ? [{ band: fitBand(cells), score }] : [];
  });
}

function maskOf({ data, width, height, channels }: Maps, settings: Settings): Grid {
  const [region, affinity] = [logit(settings.region_threshold), logit(settings.affinity_threshold)];
  const mask = blank(2 * width, 2 * height, 1);
  for (let row = 0, at = 0; row < mask.height; row++) {
    for (let column = 0, start = (row >> 1) * width * channels + 2 * (row & 1); column < mask.width; column++, at++) {
      const quarter = start + (column >> 1) * channels + (column & 1);
      if (data[quarter + REGION] > region || data[quarter + AFFINITY] > affinity) mask.data[at] = 1;
    }
  }
  return mask;
}

/** Cells spread evenly over each run, with both its ends among them. */
function sampled({ data, width, channels }: Maps, runs: Run[], stride: number): Cell[] {
  const cells: Cell[] = [];
  for (const { row, start, end } of runs) {
    for (let place = start; place < end - 1 + stride; place += stride) {
      const column = Math.min(place, end - 1);
      const at = ((row >> 1) * width + (column >> 1)) * channels;
      const region = sigmoid(data[at + REGION + 2 * (row & 1) + (column & 1)]);
      const point: Point = [(column + 0.5) * MAP_STRIDE, (row + 0.5) * MAP_STRIDE];
      const [logHeight, cos, sin] = [data[at + SHAPE], data[at + SHAPE + 1], data[at + SHAPE + 2]];
      cells.push({ point, region, weight: region + textLines.LEAST_WEIGHT, logHeight, cos, sin });
    }
  }
  const whole = sum(cells, (cell) => cell.weight);
  for (const cell of cells) cell.weight /= whole;
  return cells;
}

function fitBand(cells: Cell[]): Band {
  const [logHeights, weights] = [cells.map((cell) => cell.logHeight), cells.map((cell) => cell.weight)];
  const logHeight = clip(
    meanOf(cells, (cell) => cell.logHeight),
    LOG_HEIGHTS[0],
    LOG_HEIGHTS[1],
  );
  const height = layout.USUAL_HEIGHT * Math.exp(logHeight);
  const doubledDirection: Point = [meanOf(cells, (cell) => cell.cos), meanOf(cells, (cell) => cell.sin)];
  const centre: Point = [meanOf(cells, (cell) => cell.point[0]), meanOf(cells, (cell) => cell.point[1])];
  const ahead = heading(angle(doubledDirection) / 2);

  // In the line's own frame, the real axis goes along it and the imaginary axis across.
  const level = cells.map((cell) => over(minus(cell.point, centre), ahead));
  const isCurved =
    norm(doubledDirection) < textLines.STRAIGHT && meanOf(cells, (_, at) => level[at][0] ** 2) > height ** 2;
  const arc = isCurved ? arcThrough(level, weights, height) : undefined;
  const local = arc ? level.map((point) => arc.unroll(point)) : level;

  const reach = MAP_STRIDE / 2 + layout.CORE_INSET * height;
  const start = least(local, (point) => point[0]) - reach;
  const length = most(local, (point) => point[0]) + reach - start;
  const along = local.map((point) => (2 * (point[0] - start)) / length - 1);
  const fit = (values: number[]) => polynomial(along, values, weights, length / height);
  const centres = fit(local.map((point) => point[1])).map((offset, rung) => {
    const point: Point = [start + STEPS[rung] * length, offset];
    return plus(centre, times(ahead, arc ? arc.roll(point) : point));
  });
  const heights = fit(logHeights).map((each) => height * Math.exp(clip(each - logHeight, -MOST_TAPER, MOST_TAPER)));
  const band = directions(centres).map((direction, rung): Rung => {
    const half = times(direction, [0, heights[rung] / 2]);
    return [minus(centres[rung], half), plus(centres[rung], half)];
  });
  return last(centres)[0] < centres[0][0] ? turnedOver(band) : band;
}

/** The values fitted along a line that runs from -1 to 1, and taken at its rungs. */
function polynomial(along: number[], values: number[], weights: number[], slenderness: number): number[] {
  const terms = range(SLENDERNESS_FOR_TERM.length);
  const [moments, sums] = [range(2 * terms.length - 1).fill(0), terms.map(() => 0)];
  along.forEach((place, at) => {
    for (let power = 0, weight = weights[at]; power < moments.length; power++, weight *= place) {
      moments[power] += weight;
      if (power < sums.length) sums[power] += weight * values[at];
    }
  });
  // A short line's outline says little about its slope, so the fit is drawn toward the predicted direction.
  const fading = textLines.FOR_SHORT_LINES / slenderness ** 3 + textLines.LEAST_PENALTY;
  const penalty = (term: number) => (slenderness < SLENDERNESS_FOR_TERM[term] ? textLines.FORBIDDING : fading);
  const matrix = terms.map((i) => terms.map((j) => moments[i + j] + (i && i === j ? penalty(i) : 0)));
  const factors = solve(matrix, sums);
  return STEPS.map((step) => sum(factors, (factor, power) => factor * (2 * step - 1) ** power));
}
