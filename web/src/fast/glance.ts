// Where a glance at a reduced picture calls for a closer look: wherever it shows text too small to judge.

import { centreOf, moved } from "../bands.ts";
import { arrays, glance, layout } from "../constants.ts";
import { blank, type Box, copy, type Grid, type Maps, padded } from "../grids.ts";
import { argmax, last, least, most, range, sorted, sum } from "../lists.ts";
import { logit, roundedUp } from "../numbers.ts";
import { minus, plus, type Point } from "../points.ts";
import { components } from "./components.ts";
import type { TextLine } from "./text-lines.ts";

const { SMALL_TEXT, TEXT } = glance;

/** For each of the finder's cells: 0, TEXT or SMALL_TEXT. */
export function marksOf({ data, width, height, channels }: Maps, legibleHeight: number): Grid {
  const marks = blank(width, height, 1);
  const [faint, legible] = [logit(glance.FAINT), Math.log(legibleHeight / layout.USUAL_HEIGHT)];
  for (let cell = 0, at = layout.REGION; cell < marks.data.length; cell++, at += channels) {
    if (Math.max(data[at], data[at + 1], data[at + 2], data[at + 3]) <= faint) continue;
    marks.data[cell] = data[cell * channels + layout.SHAPE] < legible ? SMALL_TEXT : TEXT;
  }
  return marks;
}

/** Boxes that do not touch, in the finder's cells. No box cuts through a line. */
export function placesToLook({ data, width, height }: Grid): Box[] {
  const [mask, room] = [blank(width, height, 1), glance.SURROUNDINGS];
  const mark = ([left, top, right, bottom]: Box) => {
    for (let row = Math.max(top, 0); row < Math.min(bottom, height); row++) {
      mask.data.fill(1, row * width + Math.max(left, 0), row * width + Math.min(right, width));
    }
  };
  for (let y = 0, cell = 0; y < height; y++) {
    for (let x = 0; x < width; x++) if (data[cell++]) mark([x - room, y - room, x + room + 1, y + room + 1]);
  }
  for (;;) {
    const parts = components(mask, true).filter((runs) =>
      runs.some(({ row, start, end }) => data.subarray(row * width + start, row * width + end).includes(SMALL_TEXT)),
    );
    const boxes = parts.map((runs): Box => {
      return [least(runs, (run) => run.start), runs[0].row, most(runs, (run) => run.end), last(runs).row + 1];
    });
    const marked = sum(parts.flat(), ({ start, end }) => end - start);
    if (marked === sum(boxes, ([left, top, right, bottom]) => (right - left) * (bottom - top))) {
      return sorted(
        boxes,
        (box) => box[1] >> 1,
        (box) => box[0],
      ); // OpenCV numbers them two rows at a time
    }
    boxes.forEach(mark); // a filled box may reach other text, which then joins it
  }
}

export function boxAround({ band }: TextLine, boxes: Box[]): number {
  const [x, y] = centreOf(band);
  return boxes.findIndex(([left, top, right, bottom]) => x >= left && x < right && y >= top && y < bottom);
}

/** Parts of a picture on shelves in one smaller picture, so that the finder and its decoding run once. */
export function collageOf(image: Grid, boxes: Box[]) {
  const sizes = boxes.map(([left, top, right, bottom]): Point => [right - left, bottom - top]);
  const rooms = sizes.map(([across, down]): Point => [roundedUp(across, glance.GRID), roundedUp(down, glance.GRID)]);
  const plans = glance.WIDTHS.map((share) => shelved(rooms, share * most(rooms, ([across]) => across)));
  const { corners, width, height } = plans[argmax(plans.map((plan) => -plan.width * plan.height))];
  const parts = rooms.map((room, at) => padded(image, boxes[at], ...room));
  const pixels = parts.length > 1 ? blank(width, height, image.channels) : parts[0];
  if (parts.length > 1) {
    pixels.data.fill(arrays.PIXEL_ZERO);
    parts.forEach((part, at) => copy(part, [0, 0, ...rooms[at]], pixels, ...corners[at]));
  }
  const places = corners.map((corner, at): Box => [...corner, ...plus(corner, sizes[at])]);
  const inThePicture = (line: TextLine): TextLine[] => {
    const at = boxAround(line, places);
    if (at < 0) return [];
    const shift = minus([boxes[at][0], boxes[at][1]], corners[at]);
    return [{ ...line, band: moved(line.band, (point) => plus(point, shift)) }];
  };
  const cellsOf = (length: number) => Math.ceil(length / layout.CELL);
  /** From the collage's cells to the picture's. */
  const spread = (marks: Grid) => {
    const whole = blank(cellsOf(image.width), cellsOf(image.height), 1);
    boxes.forEach(([left, top], at) => {
      copy(marks, places[at].map(cellsOf) as Box, whole, Math.floor(left / layout.CELL), Math.floor(top / layout.CELL));
    });
    return whole;
  };
  return { pixels, inThePicture, spread };
}

/** The top left corner of each, the tallest first. */
function shelved(rooms: Point[], widest: number) {
  const corners: Point[] = [];
  let [x, y, width, height] = [0, 0, 0, 0];
  for (const index of sorted(range(rooms.length), (each) => -rooms[each][1])) {
    const [across, down] = rooms[index];
    if (x + across > widest) [x, y] = [0, height];
    corners[index] = [x, y];
    [x, width, height] = [x + across, Math.max(width, x + across), Math.max(height, y + down)];
  }
  return { corners, width, height };
}
