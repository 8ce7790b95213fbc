// The folders that Python exports: `model.json`, and an ONNX file for each network.

import { modelFolders } from "./constants.ts";
import { blame, InputError } from "./errors.ts";
import { inTurn, openRuntime } from "./runtime.ts";
import type { Network } from "./tiling.ts";

export type Download = (file: URL) => Promise<Uint8Array>;

// Each is spelled out, so that a bundler takes it along.
const SHIPPED: Partial<Record<string, Record<string, URL>>> = {
  fast: {
    "model.json": new URL("../weights/fast/model.json", import.meta.url),
    "find.onnx": new URL("../weights/fast/find.onnx", import.meta.url),
    "read.onnx": new URL("../weights/fast/read.onnx", import.meta.url),
  },
  "east-asian": {
    "model.json": new URL("../weights/east-asian/model.json", import.meta.url),
    "read.onnx": new URL("../weights/east-asian/read.onnx", import.meta.url),
    "classify.onnx": new URL("../weights/east-asian/classify.onnx", import.meta.url),
  },
};

// Not an import, which a bundler for browsers would try to follow.
const node = "process" in globalThis && "getBuiltinModule" in process ? process : undefined;

/** `model` is a shipped model's name, a URL, or a path from the page or the working directory. */
function fileOf(model: string, name: string): URL {
  const path = `${model.replace(/\/$/, "")}/${name}`;
  if (!node) return SHIPPED[model]?.[name] ?? new URL(path, location.href);
  const isUrl = /^(https?|file):/.test(model);
  return SHIPPED[model]?.[name] ?? (isUrl ? new URL(path) : node.getBuiltinModule("node:url").pathToFileURL(path));
}

export const fetchFile: Download = async (file) => {
  if (node && file.protocol === "file:") return node.getBuiltinModule("node:fs/promises").readFile(file);
  const response = await fetch(file);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
};

export class ModelFolder {
  private readonly model: string;
  private readonly download: Download;

  constructor(model: string | URL, download: Download) {
    [this.model, this.download] = [String(model), download];
  }

  describe<Settings extends object>(architecture: string, defaults: Settings) {
    return this.open(modelFolders.DESCRIPTION_FILE, (bytes) => {
      const fields = JSON.parse(new TextDecoder().decode(bytes)) as Record<string, unknown>;
      if (fields.format_version !== modelFolders.FORMAT_VERSION) {
        throw new Error(
          `its format is ${String(fields.format_version)}; export it again with this version of cfts-jax`,
        );
      }
      if (fields.architecture !== architecture)
        throw new Error(`its architecture is ${String(fields.architecture)}, not ${architecture}`);
      if (typeof fields.alphabet !== "string" || !fields.alphabet.includes(" "))
        throw new Error("its alphabet must hold the space");
      const settings = { ...defaults, ...(fields.decoding as object) };
      for (const [name, value] of Object.entries(settings)) {
        if (!(name in defaults)) throw new Error(`there is no decoding setting ${name}`);
        if (typeof value !== typeof defaults[name as keyof Settings])
          throw new Error(`${name} cannot be ${JSON.stringify(value)}`);
      }
      return { alphabet: Array.from(fields.alphabet), settings };
    });
  }

  /** `channels` is how many outputs the alphabet calls for, where it decides that. */
  network(name: string, channels?: number): Promise<Network> {
    return this.open(`${name}.onnx`, async (bytes) => {
      const { InferenceSession, Tensor } = await openRuntime();
      const session = await inTurn(() =>
        InferenceSession.create(bytes, { logSeverityLevel: 3, enableMemPattern: false }),
      );
      const [described] = session.outputMetadata;
      if (channels && described.isTensor && described.shape.at(-1) !== channels) {
        throw new InputError(`it does not fit the alphabet of ${modelFolders.DESCRIPTION_FILE}`);
      }
      return async (inputs) => {
        const shape = [1, inputs.height, inputs.width, inputs.channels];
        const tensor = new Tensor(inputs.data instanceof Uint8Array ? "uint8" : "float32", inputs.data, shape);
        const { data, dims } = (await inTurn(() => session.run({ [session.inputNames[0]]: tensor })))[described.name];
        return { data: data as Float32Array, height: dims[1], width: dims[2], channels: dims[3] };
      };
    });
  }

  private open<T>(name: string, parse: (bytes: Uint8Array) => T | Promise<T>): Promise<T> {
    const file = fileOf(this.model, name);
    return blame(file.href, async () => parse(await this.download(file)));
  }
}
