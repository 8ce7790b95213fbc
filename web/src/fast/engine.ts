// How `fast` reads a picture: find text lines at a few scales, then read each.

import { heightOf, moved } from "../bands.ts";
import { architecture, engine, layout } from "../constants.ts";
import type { Box, Grid } from "../grids.ts";
import { round } from "../numbers.ts";
import { doubled, halved } from "../resizing.ts";
import type { Reading } from "../text/reading.ts";
import { type Network, runTiled } from "../tiling.ts";
import { merge } from "./duplicates.ts";
import { boxAround, collageOf, marksOf, placesToLook } from "./glance.ts";
import type { Reader } from "./line-reader.ts";
import { Pyramid } from "./row.ts";
import { findTextLines, type Settings, type TextLine } from "./text-lines.ts";

const { CELL } = layout;

const areaOf = ({ width, height }: Grid) => width * height;
const shorterSide = ({ width, height }: Grid) => Math.min(width, height);

function rescaled(lines: TextLine[], from: Grid, to: Grid): TextLine[] {
  const [across, down] = [to.width / from.width, to.height / from.height];
  return lines.map(({ band, score }) => ({ band: moved(band, ([x, y]) => [x * across, y * down]), score }));
}

export class Engine {
  readonly settings: Settings;
  private readonly finder: Network;
  private readonly reader: Reader;

  constructor(finder: Network, reader: Reader, settings: Settings) {
    [this.finder, this.reader, this.settings] = [finder, reader, settings];
  }

  /** The lines of each scale, from the finest, in the picture's own pixels. */
  async find(image: Grid): Promise<TextLine[][]> {
    const views = this.views(image);
    return [...(await this.closerLooks(views, image)).reverse(), ...(await this.widerLooks(views[0], image))];
  }

  async read(image: Grid, levels: TextLine[][]): Promise<Reading[]> {
    const trustIn = (score: number) => Math.min(1, score / this.settings.trusted_run_score) ** engine.DISTRUST;
    const lines = levels.flatMap((found, level) =>
      found.map(({ band, score }) => ({ band, level, trust: trustIn(score) })),
    );
    const words = await this.reader.read(new Pyramid(image), lines);
    return levels.map((_, level) => words.filter((word) => lines[word.line].level === level)).reduce(merge);
  }

  /** The picture at each scale that may be searched for small text, from the coarsest. */
  private views(image: Grid): Grid[] {
    if (areaOf(image) < this.settings.enlarge_below) return [doubled(image)];
    const views = [image];
    const mostPixels = () => this.settings.glance_above * (views.length > 1 ? engine.HALVED_AGAIN : 1);
    while (areaOf(views[0]) > mostPixels() && views.length <= engine.MOST_HALVINGS) views.unshift(halved(views[0]));
    return views;
  }

  /** All of the first view, and of each other the places where the one before showed small text. */
  private async closerLooks(views: Grid[], image: Grid): Promise<TextLine[][]> {
    const [{ tallest, legible_in_a_glance }, levels] = [this.settings, [] as TextLine[][]];
    let boxes: Box[] = [[0, 0, views[0].width, views[0].height]];
    for (const [index, view] of views.entries()) {
      if (!boxes.length) break;
      const [collage, finer] = [collageOf(view, boxes), views.at(index + 1)];
      const maps = await this.maps(collage.pixels);
      const cells = finer ? placesToLook(collage.spread(marksOf(maps, legible_in_a_glance))) : [];
      const places = cells.map((box) => box.map((edge) => CELL * edge) as Box);
      const isKept = (line: TextLine, height: number) =>
        (height <= tallest || (!index && shorterSide(view) <= tallest)) &&
        (boxAround(line, places) < 0 || height > engine.TALL_IN_A_GLANCE * tallest);
      const lines = findTextLines(maps, this.settings).flatMap(collage.inThePicture);
      levels.push(
        rescaled(
          lines.filter((line) => isKept(line, heightOf(line.band))),
          view,
          image,
        ),
      );
      const inTheFiner = (edge: number, side: number) => {
        const axis = side % 2 ? "height" : "width";
        const limit = (finer ?? view)[axis];
        return Math.min(round((edge * limit) / view[axis]), limit);
      };
      boxes = places.map((box) => box.map(inTheFiner) as Box);
    }
    return levels;
  }

  /** Each at a quarter of the size before, for text too tall to be found there. */
  private async widerLooks(view: Grid, image: Grid): Promise<TextLine[][]> {
    const [{ shortest, tallest }, levels] = [this.settings, [] as TextLine[][]];
    for (let isLast = shorterSide(view) <= tallest; !isLast;) {
      view = halved(halved(view));
      isLast = shorterSide(view) <= 1.5 * tallest;
      const fits = (height: number) => height >= shortest && (isLast || height <= tallest);
      const lines = findTextLines(await this.maps(view), this.settings);
      levels.push(
        rescaled(
          lines.filter(({ band }) => fits(heightOf(band))),
          view,
          image,
        ),
      );
    }
    return levels;
  }

  private maps(view: Grid) {
    const [{ SIDE_MULTIPLE }, { TILE: tile, OVERLAP: overlap }] = [architecture, engine];
    return runTiled(this.finder, view, { cell: [CELL, CELL], multiple: [SIDE_MULTIPLE, SIDE_MULTIPLE], tile, overlap });
  }
}
