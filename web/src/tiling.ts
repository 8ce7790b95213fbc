// Running a network over a picture of any size, in bounded memory.

import { blankMaps, type Box, copy, type Grid, type Maps, padded } from "./grids.ts";
import { range } from "./lists.ts";
import { roundedUp } from "./numbers.ts";

export type Network = (inputs: Grid | Maps) => Promise<Maps>;

interface Tiling {
  cell: [width: number, height: number]; // the pixels for each output
  multiple: [width: number, height: number];
  tile: number;
  overlap: number;
}

/** Each tile's pixels along one side, and the cells for which its outputs are used. */
function spans(length: number, cell: number, { tile, overlap }: Tiling) {
  const count = Math.ceil(Math.max(length - 2 * overlap, 1) / (tile - 2 * overlap));
  return range(count).map((index) => {
    const start = index * (tile - 2 * overlap);
    const end = Math.min(start + tile, length);
    const used = [index ? overlap : 0, end - start - (index < count - 1 ? overlap : 0)];
    return { start, end, offset: start / cell, used: used.map((pixels) => Math.ceil(pixels / cell)) };
  });
}

export async function runTiled(network: Network, image: Grid, tiling: Tiling): Promise<Maps> {
  const { cell, multiple } = tiling;
  const [width, height] = [Math.ceil(image.width / cell[0]), Math.ceil(image.height / cell[1])];
  let maps = blankMaps(0, 0, 0);
  for (const y of spans(image.height, cell[1], tiling)) {
    for (const x of spans(image.width, cell[0], tiling)) {
      const size = [roundedUp(x.end - x.start, multiple[0]), roundedUp(y.end - y.start, multiple[1])] as const;
      const piece = await network(padded(image, [x.start, y.start, x.end, y.end], ...size));
      const used: Box = [x.used[0], y.used[0], x.used[1], y.used[1]];
      if (used[2] === width && used[3] === height && piece.width === width) return { ...piece, height };
      if (!maps.channels) maps = blankMaps(width, height, piece.channels);
      copy(piece, used, maps, x.offset + used[0], y.offset + used[1]);
    }
  }
  return maps;
}
