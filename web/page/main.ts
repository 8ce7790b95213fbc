// What the page does: reads the camera frame after frame, or one still picture.

import { closeCamera, nextFrame, openCamera, snapshotOf } from "./camera.ts";
import { elements } from "./elements.ts";
import { imageOf, listenForFiles } from "./files.ts";
import { startReader } from "./reader.ts";
import { counted, shownText, showPicture, showResult } from "./view.ts";

const { camera, progress } = elements;

const reader = startReader((share) => (progress.value = share));
const loading = reader.load();
const keepingTheShell =
  "serviceWorker" in navigator ? navigator.serviceWorker.register("offline.js").catch(() => undefined) : undefined;

let live: HTMLVideoElement | undefined;
let shown = new AbortController(); // aborted when another picture takes the stage
let reading: Promise<unknown> = Promise.resolve();
let attempts = 0; // to open a file or the camera; only the latest may take the stage

const say = (text: string) => (elements.status.textContent = text);
const complain = (text: string) => (elements.problem.textContent = text);
const reasonOf = (error: unknown) => (error instanceof Error ? error.message : String(error)).replace(/\.$/, "");

function takeTheStage(picture: HTMLElement, width: number, height: number): AbortSignal {
  shown.abort();
  shown = new AbortController();
  complain("");
  showPicture(picture, width, height);
  return shown.signal;
}

async function readStill(picture: HTMLImageElement | HTMLCanvasElement, name: string): Promise<void> {
  const signal = takeTheStage(picture, picture.width, picture.height);
  say("Reading…");
  try {
    const read = createImageBitmap(picture, { colorSpaceConversion: "none" }).then(reader.read);
    const result = await (reading = read);
    if (signal.aborted) return;
    showResult(result);
    const unread = result.unread.length ? `, ${result.unread.length} not legible` : "";
    say(result.words.length || unread ? counted(result.words.length, "word") + unread : "No text found");
  } catch (error) {
    if (signal.aborted) return;
    say("");
    complain(`${name} could not be read: ${reasonOf(error)}.`);
  }
}

async function readFile(file: File): Promise<void> {
  const attempt = ++attempts;
  try {
    const image = await imageOf(file);
    if (attempt === attempts) await readStill(image, file.name);
  } catch (error) {
    complain(`${file.name} could not be read: ${reasonOf(error)}.`);
  }
}

async function readFrames(video: HTMLVideoElement, signal: AbortSignal): Promise<void> {
  await loading;
  for (let frames = 0, since = performance.now(); ;) {
    const [result] = await Promise.all([createImageBitmap(video).then(reader.read), nextFrame(video)]);
    if (signal.aborted) return;
    showResult(result, true);
    frames++;
    const seconds = (performance.now() - since) / 1000;
    if (seconds < 1) continue;
    elements.rate.textContent = `${(frames / seconds).toFixed(1)} frames/s`;
    [frames, since] = [0, performance.now()];
  }
}

async function startCamera(): Promise<void> {
  const attempt = ++attempts;
  const stream = await openCamera();
  const video = Object.assign(document.createElement("video"), { srcObject: stream, muted: true, playsInline: true });
  await video.play().catch((error: unknown) => {
    closeCamera(stream);
    throw error;
  });
  if (attempt !== attempts) return closeCamera(stream);
  const signal = takeTheStage(video, video.videoWidth, video.videoHeight);
  [live, camera.textContent] = [video, "Freeze"];
  say("Live");
  signal.addEventListener("abort", () => {
    closeCamera(stream);
    [live, camera.textContent, elements.rate.textContent] = [undefined, "Camera", ""];
  });
  // Turning a phone swaps the frames' sides.
  video.addEventListener("resize", () => showPicture(video, video.videoWidth, video.videoHeight), { signal });
  const stop = (reason: string) => {
    if (signal.aborted) return;
    shown.abort();
    say("");
    complain(reason);
  };
  stream.getVideoTracks()[0].addEventListener("ended", () => stop("The camera stopped."));
  await readFrames(video, signal).catch((error: unknown) => stop(`The camera could not be read: ${reasonOf(error)}.`));
}

async function load(): Promise<void> {
  try {
    document.body.dataset.threads = String((await loading).threads);
    if (elements.status.textContent === "Loading…") say("Ready");
  } catch (error) {
    say("");
    complain(`The reader could not be loaded: ${reasonOf(error)}. Reload the page to try again.`);
  }
  progress.hidden = true;
}

/** After a picture that is already waiting, which need not share the connection with this. */
async function keepForOffline(): Promise<void> {
  await Promise.allSettled([reading]);
  if ((await keepingTheShell) && (await reader.keep())) {
    await navigator.serviceWorker.ready;
    elements.offline.hidden = false;
  }
}

camera.addEventListener("click", () => {
  if (live) void readStill(snapshotOf(live), "The frame");
  else startCamera().catch((error: unknown) => complain(`${reasonOf(error)}.`));
});
elements.choose.addEventListener("click", () => elements.chooser.click());
elements.copy.addEventListener("click", () => {
  (async () => navigator.clipboard.writeText(shownText()))().then(
    () => say("Copied"),
    () => complain("The browser did not let the page copy. Select the text and copy it."),
  );
});
listenForFiles(elements.chooser, (file) => void readFile(file));
void load();
loading.then(keepForOffline).catch(() => undefined); // the page then just does not claim to work offline
