// ONNX Runtime, and its threads.

const MOST_THREADS = 4; // a phone's further cores are slow ones

/** Imported late, so that a bundler gives it a file of its own: each of its threads runs that file again. */
export async function openRuntime() {
  const { env, InferenceSession, Tensor } = await import("#runtime");
  const sharesMemory = !("crossOriginIsolated" in globalThis) || crossOriginIsolated;
  env.wasm.numThreads ??= sharesMemory ? Math.min(navigator.hardwareConcurrency, MOST_THREADS) : 1;
  return { InferenceSession, Tensor };
}

let queue: Promise<unknown> = Promise.resolve();

/** The runtime's calls share one stack, which two of them under way at once would corrupt. */
export function inTurn<T>(call: () => Promise<T>): Promise<T> {
  const outcome = queue.then(call);
  queue = outcome.then(
    () => undefined,
    () => undefined,
  );
  return outcome;
}
