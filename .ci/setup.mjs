// Installs the project's packages. Plain JavaScript, since it runs before anything is installed.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const stamp = join(ROOT, "node_modules/.installed");
  const wanted = readFileSync(join(ROOT, "package-lock.json"), "utf8");
  if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== wanted) {
    console.error("Setting up: npm ci");
    const { status } = spawnSync("npm ci --loglevel=error", { cwd: ROOT, shell: true, stdio: ["ignore", 2, 2] });
    if (status !== 0) process.exit(1);
    writeFileSync(stamp, wanted);
  }
}
