// The built page and the package, in Chromium with a fake camera. Screenshots go to build/screenshots.

import assert from "node:assert/strict";
import { mkdtempDisposableSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import type { BrowserContextOptions, Page } from "playwright-core";
import type * as Package from "../src/index.ts";
import { buildPage, bundle } from "../tools/build-page.ts";
import { launch } from "../tools/chromium.ts";
import { serve } from "../tools/server.ts";
import { WEB } from "../tools/weights.ts";
import { assertSameWords, fileOf, resultFor } from "./reference.ts";

const PHONE = { viewport: { width: 360, height: 740 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };
const SIGN = "Garden Centre";

using site = mkdtempDisposableSync(join(tmpdir(), "cfts-site-"));
const folder = join(site.path, "spotter"); // a host need not give it the root
await buildPage(folder);
await bundle(folder, { "app/package": "src/index.ts" });
await using host = await serve(site.path);
await using browser = await launch(fileOf("camera.y4m"));

/** On leaving, it checks that the page threw nothing, and asked for nothing but its own files. */
async function visit(options: BrowserContextOptions, url = host.url) {
  const context = await browser.newContext(options);
  context.setDefaultTimeout(30_000);
  const [page, faults] = [await context.newPage(), [] as string[]];
  page.on("pageerror", (error) => faults.push(error.message));
  context.on("request", (request) => {
    const isOwn =
      request
        .url()
        .replace(/^blob:/, "")
        .startsWith(url) && !request.url().includes("?");
    if (!isOwn || request.method() !== "GET") faults.push(`${request.method()} ${request.url()}`);
  });
  await page.goto(`${url}spotter/`);
  return {
    page,
    async [Symbol.asyncDispose]() {
      await context.close();
      assert.deepEqual(faults, []);
    },
  };
}

const shows = (page: Page, id: string, hasText: string | RegExp) => page.locator(`#${id}`, { hasText }).waitFor();
const textOn = async (page: Page) => (await page.locator("#text").textContent()) ?? "";
const clipboardOf = (page: Page) => page.evaluate(() => navigator.clipboard.readText());
const threadsOf = async (page: Page) => Number(await page.locator("[data-threads]").getAttribute("data-threads"));
const coresOf = (page: Page) => page.evaluate(() => Math.min(navigator.hardwareConcurrency, 4));
const bytesOf = (name: string) => [...readFileSync(fileOf(name))];
const shoot = (page: Page, name: string) => page.screenshot({ path: join(WEB, `build/screenshots/${name}.png`) });

async function choose(page: Page, name: string): Promise<string> {
  await page.locator("#status").evaluate((status) => status.replaceChildren());
  await page.locator("#chooser").setInputFiles(fileOf(name));
  await shows(page, "status", /word|No text/);
  return textOn(page);
}

await test("on a phone, in the dark", async (phone) => {
  const permissions = ["camera", "clipboard-read", "clipboard-write"];
  await using visitor = await visit({ ...PHONE, colorScheme: "dark", permissions });
  const { page } = visitor;

  await phone.test("the camera's words are outlined as it runs", async () => {
    await page.getByRole("button", { name: "Camera" }).tap();
    await shows(page, "text", SIGN);
    await shows(page, "rate", "frames/s");
    assert.equal(await page.locator("polygon.word").count(), 2);
    await page.getByRole("searchbox").fill("centre");
    await shows(page, "matches", "1 match");
    await shoot(page, "phone-live");
  });

  await phone.test("freezing lets the camera go, and keeps the words", async () => {
    const track = await page
      .locator("video")
      .evaluateHandle((video: HTMLVideoElement) => (video.srcObject as MediaStream).getTracks()[0]);
    await page.getByRole("button", { name: "Freeze" }).tap();
    await shows(page, "status", "2 words");
    assert.equal(await track.evaluate(({ readyState }) => readyState), "ended");
    await page.getByRole("button", { name: "Copy text" }).tap();
    await shows(page, "status", "Copied");
    assert.equal(await clipboardOf(page), SIGN);
  });

  await phone.test("a page of text fits the screen", async () => {
    assertSameWords(await choose(page, "notice.jpg"), resultFor("notice.jpg"));
    const size = await page.evaluate(() => [
      document.documentElement.scrollWidth,
      document.documentElement.scrollHeight,
    ]);
    assert.deepEqual(size, [PHONE.viewport.width, PHONE.viewport.height]);
    await shoot(page, "phone-picture");
  });
});

await test("on a desktop", async (desktop) => {
  await using visitor = await visit({ permissions: ["clipboard-read", "clipboard-write"] });
  const { page } = visitor;

  await desktop.test("a refused camera is explained", async () => {
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await shows(page, "problem", "The camera was refused");
    await shoot(page, "desktop-refused");
  });

  await desktop.test("a picture is chosen and searched by keyboard", async () => {
    const chooser = page.waitForEvent("filechooser");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Space");
    await (await chooser).setFiles(fileOf("sign.png"));
    await shows(page, "text", SIGN);
    assert.equal(await page.locator("#problem").textContent(), "");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Tab");
    await page.keyboard.type("GARD");
    assert.deepEqual(await page.locator("mark").allTextContents(), ["Gard"]);
    assert.equal(await page.locator("polygon.match").count(), 1);
  });

  await desktop.test("dragging over the words in the picture selects them", async () => {
    const [first, last] = await Promise.all([0, 1].map((at) => page.locator("polygon.word").nth(at).boundingBox()));
    assert.ok(first && last);
    await page.mouse.move(first.x + 6, first.y + first.height / 2);
    await page.mouse.down();
    await page.mouse.move(last.x + last.width - 6, last.y + last.height / 2, { steps: 3 });
    await page.mouse.up();
    await page.keyboard.press("ControlOrMeta+C");
    assert.equal(await clipboardOf(page), SIGN);
    await shoot(page, "desktop-selected");
  });

  await desktop.test("markup in a picture stays text", async () => {
    assert.match(await choose(page, "markup.png"), /<b>bold<\/b> &amp;/);
    await page.getByRole("searchbox").fill("<b>");
    await shows(page, "matches", "1 match");
    assert.equal(await page.locator("b").count(), 0);
  });

  await desktop.test("a picture is dropped, and one is pasted", async () => {
    const give = (type: string, name: string) =>
      page.evaluate(
        ({ type, bytes }) => {
          const data = new DataTransfer();
          data.items.add(new File([new Uint8Array(bytes)], "picture"));
          const options = { dataTransfer: data, clipboardData: data, bubbles: true, cancelable: true };
          return document.body.dispatchEvent(
            type === "drop" ? new DragEvent(type, options) : new ClipboardEvent(type, options),
          );
        },
        { type, bytes: bytesOf(name) },
      );
    assert.equal(await give("drop", "turned.jpg"), false, "the browser would go on to open the file");
    await shows(page, "text", SIGN);
    await give("paste", "dot.png");
    await shows(page, "status", "No text found");
  });

  await desktop.test("a bad file and a huge picture are explained, and the next is read", async () => {
    await page.locator("#chooser").setInputFiles({ name: "<i>.png", mimeType: "image/png", buffer: Buffer.from("no") });
    await shows(page, "problem", "<i>.png could not be read: it is not a picture");
    await page.locator("#chooser").setInputFiles(fileOf("huge.png"));
    await shows(page, "problem", /huge.png .* 12000 × 9000.* 70 megapixels/);
    assert.equal(await choose(page, "transparent.png"), SIGN);
  });

  await desktop.test("the package reads every kind of source", async () => {
    const results = await page.evaluate(
      async ({ bytes, url }) => {
        const spotter = await ((await import(url)) as typeof Package).Spotter.load();
        const blob = new Blob([new Uint8Array(bytes)]);
        const image = Object.assign(new Image(), { src: URL.createObjectURL(blob) });
        await image.decode();
        const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
        const video = Object.assign(document.createElement("video"), {
          srcObject: canvas.captureStream(),
          muted: true,
        });
        const context = canvas.getContext("2d");
        if (!context) throw new Error("no canvas");
        context.drawImage(image, 0, 0);
        await video.play();
        const sources = [
          blob,
          image,
          canvas,
          video,
          context.getImageData(0, 0, image.width, image.height),
          new Blob(["no"]),
        ];
        const describe = ({ width, height, lines }: Package.Result) => `${width} ${height} ${lines[0].text}`;
        return Promise.all(sources.map((source) => spotter.read(source).then(describe, String)));
      },
      { bytes: bytesOf("turned.jpg"), url: `${host.url}spotter/app/package.js` },
    );
    assert.match(results.pop() ?? "", /^InputError: not a picture/);
    assert.deepEqual(results, Array(5).fill(`420 160 ${SIGN}`));
  });
});

await test("on a host without headers: one thread at first, then all of them, and offline", async () => {
  const plain = await serve(site.path, 0, {});
  plain.unref();
  await using visitor = await visit({}, plain.url);
  const { page } = visitor;
  assert.equal(await choose(page, "sign.png"), SIGN);
  assert.equal(await threadsOf(page), 1);
  await page.getByText("Works offline").waitFor();
  plain.close().closeAllConnections();
  await page.reload();
  assert.equal(await threadsOf(page), await coresOf(page));
  assertSameWords(await choose(page, "chinese.png"), resultFor("chinese.png"));
});

await test("a wrong download is explained and not kept, and the next shows its progress", async () => {
  const file = join(folder, "weights/fast/read.onnx");
  renameSync(file, `${file}.right`);
  writeFileSync(file, "<html>Sign in to use this network</html>");
  await using visitor = await visit({});
  const { page } = visitor;
  await shows(page, "problem", /could not be loaded: .*read.onnx/);
  renameSync(`${file}.right`, file);
  await page.reload();
  await shows(page, "status", "Ready");
  assert.equal(await threadsOf(page), await coresOf(page));
  assert.equal(await page.locator("progress").evaluate(({ value }: HTMLProgressElement) => value), 1);
});
