// The runtime and the weights: each is downloaded once, with progress, and kept.

import { cacheName } from "./cache-name.ts";

const ROOT = new URL("..", location.href);

// Without HTTPS there is no store, and a private window may refuse it. The page then works online only.
const store = "caches" in globalThis ? caches.open(cacheName(ROOT)).catch(() => undefined) : undefined;

export const pathOf = (file: URL) => file.href.slice(ROOT.href.length);

export const isKept = async (path: string) => !!(await (await store)?.match(new URL(path, ROOT)));

export async function download(path: string, onBytes?: (count: number) => void): Promise<Uint8Array> {
  const file = new URL(path, ROOT);
  const kept = await (await store)?.match(file);
  const response = kept ?? (await fetch(file, { cache: "no-cache" }));
  if (!response.ok || !response.body) throw new Error(`the host answered ${response.status} for ${path}`);
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next) {
      onBytes?.(chunk.length);
      next.enqueue(chunk);
    },
  });
  const bytes = new Uint8Array(await new Response(response.body.pipeThrough(counter)).arrayBuffer());
  // A hotel's sign-in page, or a host's page for anything that it lacks, must not be kept in the file's place.
  if (bytes.length !== BUILD.sizes[path]) throw new Error(`the host sent something else for ${path}`);
  if (!kept) await (await store)?.put(file, new Response(bytes)).catch(() => undefined); // a full disk stops no reading
  return bytes;
}
