// How `fast` reads a picture: find text lines at a few scales, then read each.

import { heightOf, moved } from "../bands.js";
import { architecture, engine, layout } from "../constants.js";
import type { Box, Grid } from "../grids.js";
import { round } from "../numbers.js";
import { doubled, halved } from "../resizing.js";
import type { Reading } from "../text/reading.js";
import { type Network, runTiled } from "../tiling.js";
import { merge } from "./duplicates.js";
import { boxAround, collageOf, placesToLook } from "./glance.js";
import type { Reader } from "./line-reader.js";
import { Pyramid } from "./row.js";
import { findTextLines, type Settings, type TextLine } from "./text-lines.js";

export class Engine {
  constructor(
    private readonly finder: Network,
    private readonly reader: Reader,
    readonly settings: Settings,
  ) {}

  async read(image: Grid): Promise<Reading[]> {
    return this.readLines(image, await this.find(image));
  }

  /** The lines of each scale, from the finest, in the picture's own pixels. */
  async find(image: Grid): Promise<TextLine[][]> {
    const [{ settings }, pixels, levels] = [this, image.width * image.height, [] as TextLine[][]];
    let view = pixels < settings.enlarge_below ? doubled(image) : pixels > settings.glance_above ? halved(image) : image;
    for (let shortest = 0; ; shortest = Math.max(settings.shortest, 1), view = halved(halved(view))) {
      const [maps, factors] = [await this.maps(view), [image.width / view.width, image.height / view.height]];
      const isLast = Math.min(view.width, view.height) <= settings.tallest * (shortest ? 1.5 : 1);
      const isGlance = !shortest && view.data.length < image.data.length;
      const places = isGlance ? placesToLook(maps, settings.legible_in_a_glance) : [];
      const boxes = places.map((box) => box.map((edge, side) => edge * layout.CELL * factors[side % 2]) as Box);
      if (isGlance) levels.push(await this.closerLook(image, boxes));
      const kept = findTextLines(maps, settings).flatMap(({ band, score }) => {
        const [height, line] = [heightOf(band), { band: moved(band, ([x, y]) => [x * factors[0], y * factors[1]]), score }];
        const fits = height >= shortest && (isLast || height <= settings.tallest);
        return fits && (boxAround(line, boxes) < 0 || height > engine.TALL_IN_A_GLANCE * settings.tallest) ? [line] : [];
      });
      levels.push(kept);
      if (isLast) return levels;
    }
  }

  async readLines(image: Grid, levels: TextLine[][]): Promise<Reading[]> {
    const lines = levels.flatMap((found, level) =>
      found.map(({ band, score }) => {
        return { band, level, trust: Math.min(1, score / this.settings.trusted_run_score) ** engine.DISTRUST };
      }),
    );
    const words = await this.reader.read(new Pyramid(image), lines);
    return levels.map((_, level) => words.filter((word) => lines[word.line].level === level)).reduce(merge);
  }

  private async closerLook(image: Grid, boxes: Box[]): Promise<TextLine[]> {
    if (!boxes.length) return [];
    const whole = (edge: number, side: number) => Math.min(round(edge), side % 2 ? image.height : image.width);
    const { pixels, inThePicture } = collageOf(image, boxes.map((box) => box.map(whole) as Box));
    const lines = findTextLines(await this.maps(pixels), this.settings).flatMap(inThePicture);
    return lines.filter(({ band }) => heightOf(band) <= this.settings.tallest);
  }

  private maps(view: Grid) {
    const [{ CELL }, { SIDE_MULTIPLE }, { TILE: tile, OVERLAP: overlap }] = [layout, architecture, engine];
    return runTiled(this.finder, view, { cell: [CELL, CELL], multiple: [SIDE_MULTIPLE, SIDE_MULTIPLE], tile, overlap });
  }
}
