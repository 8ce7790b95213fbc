// Reading happens here, so that the page stays responsive.

import { env } from "#runtime";
import { type Result, Spotter } from "../src/index.ts";
import { download, isKept, pathOf } from "./downloads.ts";

export interface Tasks {
  load: () => Promise<{ threads: number }>;
  read: (picture: ImageBitmap) => Promise<Result>;
  /** Fetches what has not been needed yet. Says whether everything is now kept. */
  keep: () => Promise<boolean>;
}
export type Request = { id: number } & ({ task: "load" | "keep" } | { task: "read"; picture: ImageBitmap });
export type Reply = { progress: number } | { id: number; value: unknown } | { id: number; error: string };

const PATHS = Object.keys(BUILD.sizes);
const reply = (message: Reply) => postMessage(message);

async function open(): Promise<Spotter> {
  const needed = PATHS.filter((path) => !path.includes("east-asian"));
  const total = needed.reduce((bytes, path) => bytes + BUILD.sizes[path], 0);
  let arrived = 0;
  const onBytes = (count: number) => reply({ progress: (arrived += count) / total });
  const files = new Map(await Promise.all(needed.map(async (path) => [path, await download(path, onBytes)] as const)));
  const take = (path: string) => {
    const bytes = files.get(path);
    files.delete(path);
    return bytes ?? download(path);
  };
  env.wasm.wasmBinary = await take("app/ort-wasm-simd-threaded.wasm");
  return Spotter.load({ download: async (file) => take(pathOf(file)) });
}

const spotter = open();

const tasks: Tasks = {
  async load() {
    await spotter;
    return { threads: env.wasm.numThreads ?? 1 };
  },
  async read(picture) {
    try {
      return await (await spotter).read(picture);
    } finally {
      picture.close();
    }
  },
  async keep() {
    for (const path of PATHS) if (!(await isKept(path))) await download(path);
    return (await Promise.all(PATHS.map(isKept))).every(Boolean);
  },
};

addEventListener("message", ({ data: request }: MessageEvent<Request>) => {
  (request.task === "read" ? tasks.read(request.picture) : tasks[request.task]()).then(
    (value) => reply({ id: request.id, value }),
    (error: unknown) => reply({ id: request.id, error: error instanceof Error ? error.message : String(error) }),
  );
});
