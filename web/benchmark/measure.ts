// Measures in Chromium what benchmarks/web.py lists in a folder's job.json, and prints the outcome as JSON.

import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { buildPage, bundle } from "../tools/build-page.ts";
import { launch } from "../tools/chromium.ts";
import { serve } from "../tools/server.ts";
import type * as Engines from "./engines.ts";

interface Job {
  read: string[]; // the pictures whose results are wanted
  timed: string[];
  camera: string;
}

const CAMERA_SECONDS = 10;

const folder = process.argv[2];
const job = JSON.parse(readFileSync(join(folder, "job.json"), "utf8")) as Job;
const site = join(folder, "site");
await buildPage(site);
await bundle(site, { "app/engines": "benchmark/engines.ts" });
writeFileSync(join(site, "blank.html"), "");
symlinkSync(join(import.meta.dirname, "node_modules"), join(site, "peer"));
const urls = new Map([...new Set([...job.read, ...job.timed])].map((file, at) => [file, `/picture${at}`]));
for (const [file, url] of urls) symlinkSync(file, join(site, url));

await using host = await serve(site);
await using hostWithoutThreads = await serve(site, 0, {});
await using browser = await launch(job.camera);

async function open(url: string): Promise<Page> {
  const page = await browser.newPage({ permissions: ["camera"] });
  await page.goto(url);
  return page;
}

const run = (page: Page, engine: keyof typeof Engines, file: string) =>
  page.evaluate(
    async ([module, engine, url]) => {
      const { result, seconds } = await ((await import(module)) as typeof Engines)[engine](url);
      return { json: JSON.stringify(result), seconds };
    },
    ["/app/engines.js", engine, urls.get(file) ?? ""] as const,
  );

async function results() {
  await using page = await open(`${host.url}blank.html`);
  const records: unknown[] = [];
  for (const file of job.read) records.push(JSON.parse((await run(page, "ours", file)).json));
  return records;
}

/** The engines take turns, so that a slow spell of the machine falls on all of them. */
async function seconds() {
  await using page = await open(`${host.url}blank.html`);
  await using unthreaded = await open(`${hostWithoutThreads.url}blank.html`);
  const round = async (file: string) => ({
    ours: (await run(page, "ours", file)).seconds,
    one_thread: (await run(unthreaded, "ours", file)).seconds,
    tesseract: (await run(page, "tesseract", file)).seconds,
  });
  for (const file of job.timed.slice(0, 2)) await round(file); // to warm them
  const rounds = [];
  for (const file of job.timed) rounds.push(await round(file));
  return rounds;
}

/** What the page itself shows, once a second. */
async function frameRates() {
  await using page = await open(host.url);
  await page.getByText("Works offline").waitFor();
  await page.getByRole("button", { name: "Camera" }).click();
  await page.getByText("frames/s").waitFor();
  const rates = [];
  while (rates.length < CAMERA_SECONDS) {
    await page.waitForTimeout(1000);
    rates.push(parseFloat(await page.locator("#rate").innerText()));
  }
  return rates;
}

/** On a first visit. The page goes on to fetch the second reader once it has a result. */
async function firstDownload() {
  const requests: { url: string; time: number }[] = [];
  host.on("request", ({ url = "" }) => requests.push({ url, time: Date.now() }));
  await using page = await open(host.url);
  const shown = page
    .locator("#text")
    .evaluate(
      (text) =>
        new Promise<number>((resolve) =>
          new MutationObserver(() => text.textContent && resolve(Date.now())).observe(text, { childList: true }),
        ),
    );
  await page.locator("#chooser").setInputFiles(join(import.meta.dirname, "../../data/samples/notice.jpg"));
  const end = await shown;
  const sent = requests
    .filter(({ time }) => time < end)
    .map(({ url }) => readFileSync(join(site, url.replace(/\/$/, "/index.html"))));
  const total = (files: Buffer[]) => files.reduce((bytes, file) => bytes + file.length, 0);
  return { plain: total(sent), gzip: total(sent.map((file) => gzipSync(file))) };
}

const outcome = {
  results: await results(),
  seconds: await seconds(),
  rates: await frameRates(),
  bytes: await firstDownload(),
};
console.log(JSON.stringify({ chromium: browser.version(), ...outcome }));
