// The page's side of the worker.

import type { Reply, Request, Tasks } from "./worker.ts";

export function startReader(onProgress: (share: number) => void): Tasks {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  const waiting = new Map<number, PromiseWithResolvers<unknown>>();
  let failure: Error | undefined;
  worker.addEventListener("error", () => {
    failure = new Error("the page's worker stopped");
    for (const { reject } of waiting.values()) reject(failure);
  });
  worker.addEventListener("message", ({ data }: MessageEvent<Reply>) => {
    if ("progress" in data) return onProgress(data.progress);
    if ("error" in data) waiting.get(data.id)?.reject(new Error(data.error));
    else waiting.get(data.id)?.resolve(data.value);
    waiting.delete(data.id);
  });
  let count = 0;
  function ask<T>(request: Request, transfer: Transferable[] = []): Promise<T> {
    if (failure) return Promise.reject(failure);
    const answer = Promise.withResolvers<unknown>();
    waiting.set(request.id, answer);
    worker.postMessage(request, transfer);
    return answer.promise as Promise<T>;
  }
  return {
    load: () => ask({ id: ++count, task: "load" }),
    read: (picture) => ask({ id: ++count, task: "read", picture }, [picture]),
    keep: () => ask({ id: ++count, task: "keep" }),
  };
}
