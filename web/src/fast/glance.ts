// Where a glance at a reduced picture calls for a closer look: wherever it shows text too small to judge.

import { centreOf, moved } from "../bands.js";
import { arrays, glance, layout } from "../constants.js";
import { blank, type Box, copy, type Grid, type Maps, padded } from "../grids.js";
import { argmax, last, least, most, range, sorted, sum } from "../lists.js";
import { logit, roundedUp } from "../numbers.js";
import { minus, plus, type Point } from "../points.js";
import { components } from "./components.js";
import type { TextLine } from "./text-lines.js";

/** Boxes that do not touch, in the finder's cells. No box cuts through a line. */
export function placesToLook({ data, width, height, channels }: Maps, legibleHeight: number): Box[] {
  const [mask, small] = [blank(width, height, 1), new Uint8Array(width * height)];
  const mark = ([left, top, right, bottom]: Box) => {
    for (let row = Math.max(top, 0); row < Math.min(bottom, height); row++) {
      mask.data.fill(1, row * width + Math.max(left, 0), row * width + Math.min(right, width));
    }
  };
  const [faint, legible, room] = [logit(glance.FAINT), Math.log(legibleHeight / layout.USUAL_HEIGHT), glance.SURROUNDINGS];
  for (let cell = 0, at = layout.REGION; cell < small.length; cell++, at += channels) {
    if (Math.max(data[at], data[at + 1], data[at + 2], data[at + 3]) <= faint) continue;
    const [x, y] = [cell % width, Math.floor(cell / width)];
    mark([x - room, y - room, x + room + 1, y + room + 1]);
    small[cell] = Number(data[cell * channels + layout.SHAPE] < legible);
  }
  for (;;) {
    const parts = components(mask, true).filter((runs) =>
      runs.some(({ row, start, end }) => small.subarray(row * width + start, row * width + end).includes(1)),
    );
    const boxes = parts.map((runs): Box => {
      return [least(runs, (run) => run.start), runs[0].row, most(runs, (run) => run.end), last(runs).row + 1];
    });
    const marked = sum(parts.flat(), ({ start, end }) => end - start);
    if (marked === sum(boxes, ([left, top, right, bottom]) => (right - left) * (bottom - top))) {
      return sorted(boxes, (box) => box[1] >> 1, (box) => box[0]); // OpenCV numbers them two rows at a time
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
  const pixels = blank(width, height, image.channels);
  pixels.data.fill(arrays.PIXEL_ZERO);
  rooms.forEach((room, at) => copy(padded(image, boxes[at], ...room), [0, 0, ...room], pixels, ...corners[at]));
  const places = corners.map((corner, at): Box => [...corner, ...plus(corner, sizes[at])]);
  const inThePicture = (line: TextLine): TextLine[] => {
    const at = boxAround(line, places);
    if (at < 0) return [];
    const shift = minus([boxes[at][0], boxes[at][1]], corners[at]);
    return [{ ...line, band: moved(line.band, (point) => plus(point, shift)) }];
  };
  return { pixels, inThePicture };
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
