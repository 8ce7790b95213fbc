// These round as OpenCV does, so that the networks are given the bytes that Python gives them.

import { blank, type Grid } from "./grids.ts";
import { range } from "./lists.ts";
import { clip, round } from "./numbers.ts";

export function greyOf({ data, width, height }: Grid): Grid {
  const grey = blank(width, height, 1);
  for (let at = 0, from = 0; from < data.length; at++, from += 3) {
    grey.data[at] = (9798 * data[from] + 19235 * data[from + 1] + 3735 * data[from + 2] + 16384) >> 15;
  }
  return grey;
}

/** The mean of each four pixels. An odd last row or column is left out. */
export function pooled({ data, width, height, channels }: Grid): Grid {
  const half = blank(Math.max(1, width >> 1), Math.max(1, height >> 1), channels);
  const [right, below] = [width > 1 ? channels : 0, height > 1 ? width * channels : 0];
  for (let y = 0, at = 0; y < half.height; y++) {
    for (let x = 0, from = 2 * y * below; x < half.width; x++, from += channels) {
      for (let channel = 0; channel < channels; channel++, from++) {
        half.data[at++] = (data[from] + data[from + right] + data[from + below] + data[from + below + right] + 2) >> 2;
      }
    }
  }
  return half;
}

/** For each pixel along a halved side, those that it covers and their weights. */
function coverage(length: number): [number, number][][] {
  const count = Math.max(1, round(length / 2));
  const span = length / count;
  const overlap = (pixel: number, at: number) => Math.min(pixel + 1, (at + 1) * span) - Math.max(pixel, at * span);
  return range(count).map((at) =>
    range(4)
      .map((step) => Math.floor(at * span) + step)
      .filter((pixel) => overlap(pixel, at) > 1e-3)
      .map((pixel) => [pixel, overlap(pixel, at) / span]),
  );
}

export function halved(image: Grid): Grid {
  const { data, width, height, channels } = image;
  if (width % 2 === 0 && height % 2 === 0) return pooled(image);
  const [columns, rows, line] = [coverage(width), coverage(height), new Float32Array(width * channels)];
  const half = blank(columns.length, rows.length, channels);
  let at = 0;
  for (const covered of rows) {
    line.fill(0);
    for (const [row, weight] of covered) {
      for (let x = 0, from = row * line.length; x < line.length; x++) line[x] += weight * data[from + x];
    }
    for (const taps of columns) {
      for (let channel = 0; channel < channels; channel++) {
        let value = 0.5;
        for (const tap of taps) value += tap[1] * line[tap[0] * channels + channel];
        half.data[at++] = value;
      }
    }
  }
  return half;
}

export function doubled({ data, width, height, channels }: Grid): Grid {
  const large = blank(2 * width, 2 * height, channels);
  const neighbour = (at: number, length: number) => clip((at >> 1) + (at & 1 ? 1 : -1), 0, length - 1);
  for (let y = 0, at = 0; y < large.height; y++) {
    const [nearRow, farRow] = [(y >> 1) * width * channels, neighbour(y, height) * width * channels];
    for (let x = 0; x < large.width; x++) {
      for (let near = (x >> 1) * channels, far = neighbour(x, width) * channels, n = 0; n < channels; n++) {
        const nearValue = 3 * data[nearRow + near + n] + data[nearRow + far + n];
        const farValue = 3 * data[farRow + near + n] + data[farRow + far + n];
        large.data[at++] = (((3 * nearValue) >> 2) + (farValue >> 2) + 2) >> 2;
      }
    }
  }
  return large;
}
