import { eastAsianSettings, fastSettings, layout } from "./constants.ts";
import { EastAsianReader } from "./fast/east-asian-reader.ts";
import { Engine } from "./fast/engine.ts";
import { LineReader } from "./fast/line-reader.ts";
import { TwoReaders } from "./fast/routing.ts";
import { type Download, fetchFile, ModelFolder } from "./model-folders.ts";
import { rgbOf, type Source } from "./pictures.ts";
import { type Result, resultOf } from "./result.ts";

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
  private readonly engine: Engine;

  private constructor(engine: Engine) {
    this.engine = engine;
  }

  static async load({ model = "fast", secondReader, download = fetchFile }: Options = {}): Promise<Spotter> {
    const folder = new ModelFolder(model, download);
    const { alphabet, settings } = await folder.describe("fast", fastSettings);
    const [find, read] = await Promise.all([
      folder.network("find"),
      folder.network("read", layout.READER_CLASSES + alphabet.length),
    ]);
    const [first, second] = [new LineReader(read, alphabet, settings), secondReader ?? settings.second_reader];
    const reader = second ? new TwoReaders(first, () => openSecond(new ModelFolder(second, download))) : first;
    return new Spotter(new Engine(find, reader, settings));
  }

  /** Takes a Blob, an image, a canvas, a video's present frame, or an `ImageData`. */
  async read(source: Source): Promise<Result> {
    const image = await rgbOf(source);
    const readings = await this.engine.read(image, await this.engine.find(image));
    return resultOf(readings, this.engine.settings.least_score, image.width, image.height);
  }
}

async function openSecond(folder: ModelFolder): Promise<EastAsianReader> {
  const { alphabet, settings } = await folder.describe("east-asian", eastAsianSettings);
  const [read, classify] = await Promise.all([folder.network("read"), folder.network("classify", alphabet.length)]);
  return new EastAsianReader(read, classify, alphabet, settings);
}
