// The files of release 0.1.0, from the repository's history, to store things as its users have.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../.ci/setup.mjs";

const RELEASE = "13c472e";

export const HAS_RELEASE = spawnSync("git", ["cat-file", "-e", `${RELEASE}^{commit}`], { cwd: ROOT }).status === 0;

/** Returns a folder with that release's package.json and dist/. */
export function released(box) {
  const folder = join(box.root, "release-0.1.0");
  mkdirSync(folder, { recursive: true });
  const input = execFileSync("git", ["archive", RELEASE, "package.json", "dist"], { cwd: ROOT, maxBuffer: 2 ** 26 });
  execFileSync("tar", ["-x"], { cwd: folder, input });
  return folder;
}
