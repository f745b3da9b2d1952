import { chmodSync } from "node:fs";
import { IS_WINDOWS } from "./platform.ts";

/** Puts a Node script in `folder` as the program `name`, behind a launcher that looks `node` up as npm's do. */
export function installProgram(box, folder, name, script) {
  const path = box.write(`${name}.cjs`, script, folder);
  if (IS_WINDOWS) box.write(`${name}.cmd`, `@node "%~dp0${name}.cjs" %*\r\n`, folder);
  else chmodSync(box.write(name, `#!/usr/bin/env node\nrequire(${JSON.stringify(path)});\n`, folder), 0o755);
}
