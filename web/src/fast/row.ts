// Strips laid end to end in one row, as in training, so that no arithmetic goes to padding.

import { type Band, heightOf, lengthOf, rungAt } from "../bands.ts";
import { arrays, layout, row as rows, strips } from "../constants.ts";
import { blank, type Grid } from "../grids.ts";
import { last } from "../lists.ts";
import { clip, round } from "../numbers.ts";
import { greyOf, pooled } from "../resizing.ts";

const { FRAME, SIDE_MARGIN, STRIP_HEIGHT, STRIP_TEXT_HEIGHT } = strips;

export const stripWidth = (length: number, height: number) =>
  FRAME * Math.max(round(((length / height) * STRIP_TEXT_HEIGHT * strips.STRIP_STRETCH) / FRAME), 3);

/** The picture in grey at each half of its size, so that large text is cut without aliasing. */
export class Pyramid {
  private readonly levels: Grid[] = [];
  private readonly image: Grid;

  constructor(image: Grid) {
    this.image = image;
  }

  level(index: number): Grid {
    return (this.levels[index] ??= index ? pooled(this.level(index - 1)) : greyOf(this.image));
  }
}

/** Between the pixels of a grey picture, whose centres are at whole numbers here. */
export function sample({ data, width, height }: Grid, x: number, y: number): number {
  x = clip(x, 0, width - 1);
  y = clip(y, 0, height - 1);
  const across = x - (x | 0);
  const down = y - (y | 0);
  const at = (y | 0) * width + (x | 0);
  const right = across ? 1 : 0;
  const below = down ? at + width : at;
  const upper = data[at] + across * (data[at + right] - data[at]);
  return (upper + down * (data[below] + across * (data[below + right] - data[below]) - upper) + 0.5) | 0;
}

export class Strip {
  readonly band: Band;
  readonly index: number;
  readonly first: number; // frame of the row
  readonly height: number;
  readonly frames: number;
  private readonly margin: number; // as a share of the length

  constructor(band: Band, index: number, first: number, stretch: number) {
    [this.band, this.index, this.first] = [band, index, first];
    const length = lengthOf(band);
    this.height = heightOf(band);
    this.margin = (rows.END_MARGIN * this.height) / length;
    this.frames = stripWidth(length * (1 + 2 * this.margin) * stretch, this.height) / FRAME;
  }

  rungAt(frame: number) {
    return rungAt(this.band, ((frame - this.first) * (1 + 2 * this.margin)) / this.frames - this.margin);
  }

  frameAt(share: number): number {
    return ((share + this.margin) * this.frames) / (1 + 2 * this.margin) + this.first;
  }

  draw(pyramid: Pyramid, { data, width }: Grid): void {
    const level = Math.floor(Math.max(Math.log2(this.height / (0.9 * STRIP_TEXT_HEIGHT)), 0));
    const [grey, scale, left, right] = [
      pyramid.level(level),
      0.5 ** level,
      FRAME * this.first,
      FRAME * (this.first + this.frames),
    ];
    let [total, squares] = [0, 0];
    for (let column = left; column < right; column++) {
      const [[x, y], [lowX, lowY]] = this.rungAt((column + 0.5) / FRAME);
      for (let row = 0; row < STRIP_HEIGHT; row++) {
        const down = ((row + 0.5) * (1 + 2 * SIDE_MARGIN)) / STRIP_HEIGHT - SIDE_MARGIN;
        const value = sample(grey, scale * (x + down * (lowX - x)) - 0.5, scale * (y + down * (lowY - y)) - 0.5);
        data[row * width + column] = value;
        total += value;
        squares += value * value;
      }
    }
    const [mean, square] = [total, squares].map((each) => each / (STRIP_HEIGHT * (right - left)));
    const gain = strips.CONTRAST / (Math.sqrt(Math.max(square - mean ** 2, 0)) + 2);
    const levelled = new Uint8ClampedArray(256).map((_, value) => arrays.PIXEL_ZERO + gain * (value - mean));
    for (let start = 0; start < data.length; start += width) {
      for (let at = start + left; at < start + right; at++) data[at] = levelled[data[at]];
    }
  }
}

export class Row {
  readonly strips: Strip[] = [];
  readonly owners: Strip[] = []; // the strip of each frame, or of the gap after it
  readonly pixels: Grid;

  constructor(pyramid: Pyramid, bands: Band[], stretches: number[] = []) {
    bands.forEach((band, index) => {
      this.strips.push(new Strip(band, index, this.owners.length, stretches.at(index) ?? 1));
      for (let n = last(this.strips).frames + layout.STRIP_GAP / FRAME; n > 0; n--) this.owners.push(last(this.strips));
    });
    this.pixels = blank(FRAME * this.owners.length, STRIP_HEIGHT, 1);
    this.pixels.data.fill(arrays.PIXEL_ZERO);
    for (const strip of this.strips) strip.draw(pyramid, this.pixels);
  }

  inStrip(frame: number): boolean {
    return frame < this.owners[frame].first + this.owners[frame].frames;
  }
}
