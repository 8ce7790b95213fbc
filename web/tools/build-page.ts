// Builds the page into a folder that any static host can serve.

import { createHash } from "node:crypto";
import { cpSync, globSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { copyWeights, WEB } from "./weights.ts";

const RUNTIME = "ort.wasm.bundle.min.mjs";
const WASM = "ort-wasm-simd-threaded.wasm";
const STATIC = ["index.html", "style.css", "icon.svg", "manifest.json"];

/** Compiles modules of `web/` into `folder`, where those in `app/` find the runtime and the weights. */
export async function bundle(folder: string, entryPoints: Record<string, string>, define = {}): Promise<void> {
  await build({
    absWorkingDir: WEB,
    entryPoints,
    outdir: folder,
    bundle: true,
    format: "esm",
    target: "es2023",
    minify: true,
    define,
    // The runtime stays a file of its own, since each of its threads runs that file again.
    plugins: [
      {
        name: "runtime",
        setup: (hooks) => hooks.onResolve({ filter: /^#runtime$/ }, () => ({ path: "./runtime.js", external: true })),
      },
    ],
  });
}

export async function buildPage(folder: string, model?: string): Promise<void> {
  rmSync(folder, { recursive: true, force: true });
  copyWeights(folder, model);
  const runtime = join(WEB, "node_modules/onnxruntime-web/dist");
  cpSync(join(runtime, WASM), join(folder, "app", WASM));
  const large = filesIn(folder);
  cpSync(join(runtime, RUNTIME), join(folder, "app/runtime.js")); // not every host knows the type of .mjs
  for (const name of STATIC) cpSync(join(WEB, "page", name), join(folder, name));

  const hash = createHash("sha256");
  for (const file of filesIn(folder)) hash.update(readFileSync(join(folder, file)));
  for (const file of globSync("{page,src}/**/*.ts", { cwd: WEB }).sort()) hash.update(readFileSync(join(WEB, file)));
  const scripts = { "app/page": "page/main.ts", "app/worker": "page/worker.ts" };
  const manifest = {
    version: hash.digest("hex").slice(0, 16),
    shell: ["./", ...STATIC, "app/runtime.js", ...Object.keys(scripts).map((name) => `${name}.js`)],
    sizes: Object.fromEntries(large.map((file) => [file, statSync(join(folder, file)).size])),
  };
  await bundle(folder, { ...scripts, offline: "page/offline.ts" }, { BUILD: JSON.stringify(manifest) });
}

function filesIn(folder: string): string[] {
  return globSync("**/*.*", { cwd: folder })
    .map((file) => file.replaceAll("\\", "/"))
    .sort();
}
