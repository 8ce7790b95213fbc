// The service worker: it keeps the page's small files for when the host cannot be reached.

import { cacheName } from "./cache-name.ts";
import { ISOLATION } from "./isolation.ts";

// The compiler cannot take the types of a service worker and of a page together.
interface WorkerEvent {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}
declare const self: {
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
  skipWaiting(): Promise<void>;
};

const ROOT = new URL(".", location.href);
const SHELL = BUILD.shell.map((path) => new URL(path, ROOT).href);
const PATIENCE = 4000; // milliseconds for which a poor connection may keep the page waiting

async function install() {
  const cache = await caches.open(cacheName(ROOT));
  await cache.addAll(SHELL.map((url) => new Request(url, { cache: "no-cache" })));
  await self.skipWaiting();
}

async function dropOlderBuilds() {
  for (const name of await caches.keys()) {
    if (name.startsWith(cacheName(ROOT, "")) && name !== cacheName(ROOT)) await caches.delete(name);
  }
}

/** The headers bring threads to a host that does not send them. */
async function isolated(response: Response): Promise<Response> {
  if (!response.ok) throw new Error(`the host answered ${response.status}`);
  const headers = new Headers(response.headers);
  for (const [name, value] of Object.entries(ISOLATION)) headers.set(name, value);
  return new Response(await response.blob(), { headers });
}

/** The host comes first, so that a new build shows at once. */
async function answer(url: string): Promise<Response> {
  const kept = await caches.match(url, { cacheName: cacheName(ROOT) });
  const fresh = fetch(url, { cache: "no-cache", signal: kept && AbortSignal.timeout(PATIENCE) }).then(isolated);
  return kept ? fresh.catch(() => isolated(kept)) : fresh;
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(dropOlderBuilds()));
self.addEventListener("fetch", (event) => {
  const [url] = event.request.url.split(/[?#]/);
  if (SHELL.includes(url)) event.respondWith(answer(url));
});
