// Headless Chromium, for the tests and the benchmark.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

/** `camera` is a Y4M film, which the browser then shows as its camera. */
export function launch(camera: string): Promise<Browser> {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const executablePath = folders.map((folder) => join(folder, "chromium")).find(existsSync);
  if (!executablePath) throw new Error("there is no chromium on PATH");
  const fake = ["--use-fake-device-for-media-stream", `--use-file-for-fake-video-capture=${camera}`];
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", ...fake] });
}
