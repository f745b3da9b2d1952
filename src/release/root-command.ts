// Builds the root package's `tripod` command. It holds no plugin, and loads each from its own file.

import * as esbuild from "esbuild";
import type { Built } from "../core/harness.ts";
import type { Files } from "../lib/generated.ts";
import { OPTIONS } from "./bundle.ts";
import { ROOT, VERSION } from "./project.ts";

/** By its path from `dist/`. */
export async function buildRootCommand(built: Built[]): Promise<Files> {
  const files = built.map(({ plugin: { id } }) => `../${id}/${id}.mjs`);
  const contents = `import { main } from "./src/cli/all-plugins.ts";
    ${files.map((file, n) => `import plugin${n} from "${file}";`).join("")}
    await main(${JSON.stringify(VERSION)}, [${files.map((_, n) => `plugin${n}`)}]);`;
  const { outputFiles } = await esbuild.build({ ...OPTIONS, stdin: { contents, resolveDir: ROOT }, external: files });
  return { "all/tripod.mjs": `#!/usr/bin/env node\n${outputFiles[0]?.text}` };
}
