// The weights live once, in the Python package. Builds copy what a browser needs of them.

import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";

export const WEB = join(import.meta.dirname, "..");
const SHIPPED = join(WEB, "../cfts_jax/weights");

/** `model` takes the place of the shipped `fast`. */
export function copyWeights(folder: string, model = join(SHIPPED, "fast")): void {
  const missing = ["model.json", "find.onnx", "read.onnx"].find((name) => !existsSync(join(model, name)));
  if (missing) throw new Error(`${model} has no ${missing}; give a folder that \`cfts export\` wrote for a fast model`);
  for (const [name, source] of Object.entries({ fast: model, "east-asian": join(SHIPPED, "east-asian") })) {
    const filter = (path: string) => path === source || /(\.onnx|model\.json)$/.test(path);
    cpSync(source, join(folder, "weights", name), { recursive: true, dereference: true, filter });
  }
}
