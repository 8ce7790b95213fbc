import { env } from "#runtime";
import { eastAsianSettings, fastSettings, layout } from "./constants.js";
import { EastAsianReader } from "./fast/east-asian-reader.js";
import { Engine } from "./fast/engine.js";
import { LineReader } from "./fast/line-reader.js";
import { TwoReaders } from "./fast/routing.js";
import { type Download, fetchFile, folderOf, ModelFolder } from "./model-folders.js";
import { rgbOf, type Source } from "./pictures.js";
import { type Result, resultOf } from "./result.js";

const MOST_THREADS = 4; // a phone's further cores are slow ones

export interface Options {
  /** The URL or path of a folder that `cfts export` wrote. By default, the shipped model. */
  model?: string | URL;
  /** The same for Chinese, Japanese and Korean, or "" to leave them unread. By default, what `model.json` names. */
  secondReader?: string | URL;
  /** Gets each of the models' files, in place of `fetch`: to show progress, say. */
  download?: Download;
}

/** Reads the words in pictures. */
export class Spotter {
  private constructor(private readonly engine: Engine) {}

  static async load({ model = "fast", secondReader, download = fetchFile }: Options = {}): Promise<Spotter> {
    if ("crossOriginIsolated" in globalThis) {
      env.wasm.numThreads ??= crossOriginIsolated ? Math.min(navigator.hardwareConcurrency, MOST_THREADS) : 1;
    }
    const folder = new ModelFolder(folderOf(model), download);
    const { alphabet, settings } = await folder.describe("fast", fastSettings);
    const [find, read] = await Promise.all([folder.network("find"), folder.network("read", layout.READER_CLASSES + alphabet.length)]);
    const [first, second] = [new LineReader(read, alphabet, settings), secondReader ?? settings.second_reader];
    const reader = second ? new TwoReaders(first, () => openSecond(new ModelFolder(folderOf(second), download))) : first;
    return new Spotter(new Engine(find, reader, settings));
  }

  /** Takes a Blob, an image, a canvas, a video's present frame, or an `ImageData`. */
  async read(source: Source): Promise<Result> {
    const image = await rgbOf(source);
    return resultOf(await this.engine.read(image), this.engine.settings.least_score, image.width, image.height);
  }
}

async function openSecond(folder: ModelFolder): Promise<EastAsianReader> {
  const { alphabet, settings } = await folder.describe("east-asian", eastAsianSettings);
  const [read, classify] = await Promise.all([folder.network("read"), folder.network("classify", alphabet.length)]);
  return new EastAsianReader(read, classify, alphabet, settings);
}
