// From whatever the caller has to RGB pixels.

import { blame, InputError } from "./errors.ts";
import { blank, type Grid } from "./grids.ts";

/** An `ImageData`, or anything of its shape: RGBA bytes, row by row. Node can read nothing else. */
export interface Pixels {
  data: Uint8ClampedArray | Uint8Array;
  width: number;
  height: number;
}
export type Source = Pixels | Blob | CanvasImageSource;

const MOST_PIXELS = 70_000_000; // a phone's largest usual photograph, and about what its browser can hold
const SLAB_PIXELS = 2 ** 22; // browsers limit a canvas's area, some to 16 megapixels

export function checkSize(width: number, height: number): void {
  if (Number.isInteger(width) && Number.isInteger(height) && width > 0 && height > 0 && width * height <= MOST_PIXELS)
    return;
  throw new InputError(
    `the picture is ${width} × ${height}; it must have from 1 pixel to ${MOST_PIXELS / 1e6} megapixels`,
  );
}

export async function rgbOf(source: Source): Promise<Grid> {
  if (arePixels(source)) {
    const { data, width, height } = source;
    checkSize(width, height);
    if (data.length !== 4 * width * height || data.byteLength !== data.length) {
      throw new InputError(`${data.byteLength} bytes are not the RGBA pixels of a ${width} × ${height} picture`);
    }
    return flattened(width, height, () => [data]);
  }
  if (typeof createImageBitmap === "undefined") {
    throw new InputError("only browsers decode pictures; here, give RGBA pixels as { data, width, height }");
  }
  const bitmap = await blame("not a picture that this browser can decode", () =>
    createImageBitmap(source, { colorSpaceConversion: "none" }),
  );
  try {
    checkSize(bitmap.width, bitmap.height);
    return await blame("the picture's pixels cannot be read", () =>
      flattened(bitmap.width, bitmap.height, () => slabsOf(bitmap)),
    );
  } finally {
    bitmap.close();
  }
}

const arePixels = (source: unknown): source is Pixels => ArrayBuffer.isView((source as Partial<Pixels> | null)?.data);

function* slabsOf(bitmap: ImageBitmap) {
  const { width, height } = bitmap;
  const rows = Math.min(height, Math.ceil(SLAB_PIXELS / width));
  const context = new OffscreenCanvas(width, rows).getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("this browser gives no canvas of that size");
  context.globalCompositeOperation = "copy";
  for (let top = 0; top < height; top += rows) {
    context.drawImage(bitmap, 0, -top);
    yield context.getImageData(0, 0, width, Math.min(rows, height - top)).data;
  }
}

/** What is transparent goes on black or white, whichever is further from the ink. */
function flattened(width: number, height: number, slabs: () => Iterable<Pixels["data"]>): Grid {
  const image = blank(width, height, 3);
  const { data } = image;
  let at = 0;
  let leastAlpha = 255;
  for (const rgba of slabs()) {
    for (let from = 0; from < rgba.length; from += 4) {
      data[at++] = rgba[from];
      data[at++] = rgba[from + 1];
      data[at++] = rgba[from + 2];
      leastAlpha &= rgba[from + 3];
    }
  }
  if (leastAlpha === 255) return image;
  const eachAlpha = (visit: (alpha: number, at: number) => void) => {
    let pixel = 0;
    for (const rgba of slabs()) for (let from = 3; from < rgba.length; from += 4) visit(rgba[from] / 255, 3 * pixel++);
  };
  let lightness = 0;
  eachAlpha(
    (alpha, red) => (lightness += alpha && 0.299 * data[red] + 0.587 * data[red + 1] + 0.114 * data[red + 2] - 128),
  );
  const backdrop = lightness > 0 ? 0 : 255;
  eachAlpha((alpha, red) => {
    for (let channel = red; channel < red + 3; channel++)
      data[channel] = backdrop + alpha * (data[channel] - backdrop) + 0.5;
  });
  return image;
}
