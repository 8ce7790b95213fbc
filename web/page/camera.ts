// Opening the camera, and saying why when that fails.

const REASONS: Partial<Record<string, string>> = {
  NotAllowedError: "The camera was refused. Allow it in this site's settings, or choose a picture.",
  NotFoundError: "No camera was found. Choose a picture instead.",
  NotReadableError: "The camera could not start. Another app may be using it.",
};

export async function openCamera(): Promise<MediaStream> {
  if (!isSecureContext) throw new Error("Browsers give the camera only to pages on HTTPS. Choose a picture instead.");
  try {
    return await navigator.mediaDevices.getUserMedia({
      video: { facingMode: "environment", width: 1280, height: 720 },
    });
  } catch (cause) {
    const { name, message } = cause as Error;
    throw new Error(REASONS[name] ?? `The camera could not start: ${message}`, { cause });
  }
}

export function closeCamera(stream: MediaStream): void {
  for (const track of stream.getTracks()) track.stop();
}

/** None comes while the page is hidden, so reading rests then. */
export const nextFrame = (video: HTMLVideoElement) =>
  new Promise((resolve) => video.requestVideoFrameCallback(resolve));

export function snapshotOf(video: HTMLVideoElement): HTMLCanvasElement {
  const canvas = Object.assign(document.createElement("canvas"), {
    width: video.videoWidth,
    height: video.videoHeight,
  });
  canvas.getContext("2d")?.drawImage(video, 0, 0);
  return canvas;
}
