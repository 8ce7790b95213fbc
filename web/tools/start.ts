// What scripts/web runs: builds the page and serves it.

import { join } from "node:path";
import { parseArgs } from "node:util";
import { buildPage } from "./build-page.ts";
import { serve } from "./server.ts";
import { WEB } from "./weights.ts";

const USAGE = "usage: scripts/web [--model FOLDER] [--port NUMBER] [--build-only]";
const FOLDER = join(WEB, "build/page");

try {
  const { values } = parseArgs({
    options: {
      model: { type: "string" },
      port: { type: "string", default: "8080" },
      "build-only": { type: "boolean" },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) {
    console.log(USAGE);
  } else {
    if (!/^\d+$/.test(values.port) || Number(values.port) > 65535) throw new Error(`${values.port} is not a port`);
    await buildPage(FOLDER, values.model);
    console.log(`Built ${FOLDER}`);
    if (!values["build-only"]) console.log(`Serving it at ${(await serve(FOLDER, Number(values.port))).url}`);
  }
} catch (error) {
  console.error(`${(error as Error).message}\n${USAGE}`);
  process.exitCode = 1;
}
