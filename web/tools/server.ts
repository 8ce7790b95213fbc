// A static host on loopback.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { ISOLATION } from "../page/isolation.ts";

const TYPES: Partial<Record<string, string>> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export async function serve(folder: string, port = 0, headers: object = ISOLATION): Promise<Server & { url: string }> {
  const server = createServer((request, response) => {
    // Parsing resolves any "..", and nothing is decoded after it, so the path stays in the folder.
    const path = URL.parse(request.url ?? "", "http://127.0.0.1")?.pathname ?? "/";
    const file = join(folder, path.replace(/\/$/, "/index.html"));
    const type = TYPES[extname(file)] ?? "application/octet-stream";
    readFile(file).then(
      (content) => response.writeHead(200, { ...headers, "Content-Type": type }).end(content),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return Object.assign(server, { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` });
}
