// Makes what `npm pack` takes.

import { execSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { copyWeights, WEB } from "./weights.ts";

for (const folder of ["dist", "weights"]) rmSync(join(WEB, folder), { recursive: true, force: true });
execSync("tsc --project tsconfig.package.json", { cwd: WEB, stdio: "inherit" });
copyWeights(WEB);
copyFileSync(join(WEB, "../LICENSE"), join(WEB, "LICENSE"));
