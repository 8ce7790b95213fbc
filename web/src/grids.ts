// Pictures and the networks' maps: row by row, with channels last.

export interface Grid<Values extends Uint8Array | Float32Array = Uint8Array> {
  data: Values;
  width: number;
  height: number;
  channels: number;
}
export type Maps = Grid<Float32Array>;
export type Box = [left: number, top: number, right: number, bottom: number];

export function blank(width: number, height: number, channels: number): Grid {
  return { data: new Uint8Array(width * height * channels), width, height, channels };
}

export function blankMaps(width: number, height: number, channels: number): Maps {
  return { data: new Float32Array(width * height * channels), width, height, channels };
}

export function cellAt(maps: Maps, index: number): Float32Array {
  return maps.data.subarray(index * maps.channels, (index + 1) * maps.channels);
}

export function copy<T extends Grid | Maps>(from: T, [left, top, right, bottom]: Box, to: T, x: number, y: number): T {
  for (let row = top; row < bottom; row++) {
    const line = from.data.subarray((row * from.width + left) * to.channels, (row * from.width + right) * to.channels);
    to.data.set(line, ((y + row - top) * to.width + x) * to.channels);
  }
  return to;
}

/** A part of a picture, extended to that size by its own edge. */
export function padded(image: Grid, box: Box, width: number, height: number): Grid {
  const [across, down, { channels }] = [box[2] - box[0], box[3] - box[1], image];
  if (across === image.width && down === image.height && across === width && down === height) return image;
  const [part, line] = [copy(image, box, blank(width, height, channels), 0, 0), width * channels];
  for (let row = 0; row < down; row++) {
    for (let at = row * line + across * channels; at < (row + 1) * line; at++) part.data[at] = part.data[at - channels];
  }
  for (let row = down; row < height; row++) part.data.copyWithin(row * line, (down - 1) * line, down * line);
  return part;
}
