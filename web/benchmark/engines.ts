// Runs in the browser: each engine, from a picture's file to its text.

import { Spotter } from "../src/index.ts";

interface Tesseract {
  createWorker(
    language: string,
    mode: undefined,
    paths: object,
  ): Promise<{ recognize(file: Blob): Promise<{ data: { text: string } }> }>;
}

async function timed<T>(read: (file: Blob) => Promise<T>, url: string) {
  const file = await (await fetch(url)).blob();
  const start = performance.now();
  const result = await read(file);
  return { result, seconds: (performance.now() - start) / 1000 };
}

let spotter: Spotter | undefined;
let peer: Awaited<ReturnType<Tesseract["createWorker"]>> | undefined;

export async function ours(url: string) {
  const engine = (spotter ??= await Spotter.load());
  return timed((file) => engine.read(file), url);
}

/** With its default settings and data, but from this host. */
export async function tesseract(url: string) {
  const at = (path: string) => new URL(`/peer/${path}`, location.href).href;
  const library = ((await import(at("tesseract.js/dist/tesseract.esm.min.js"))) as { default: Tesseract }).default;
  const engine = (peer ??= await library.createWorker("eng", undefined, {
    workerPath: at("tesseract.js/dist/worker.min.js"),
    corePath: at("tesseract.js-core"),
    langPath: at("@tesseract.js-data/eng/4.0.0_best_int"),
  }));
  return timed(async (file) => (await engine.recognize(file)).data.text, url);
}
