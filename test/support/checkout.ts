// A copy of the working tree, to build and sign in without touching the real one, or to install from by URL.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { ROOT } from "../../.ci/setup.mjs";
import { listen } from "./server.ts";

const PARTS = [
  ".agents",
  ".claude-plugin",
  ".gitignore",
  "LICENSE",
  "build.ts",
  "dist",
  "package.json",
  "src",
  "tsconfig.json",
];

export function copyCheckout(box) {
  const root = join(box.root, "checkout");
  const filter = (path) => path !== join(ROOT, "dist", "release");
  for (const part of PARTS) cpSync(join(ROOT, part), join(root, part), { recursive: true, filter });
  return root;
}

/** `build(args, env)` runs the copy's build.ts, as the npm scripts do. */
export function buildableCheckout(box) {
  const root = copyCheckout(box);
  symlinkSync(join(ROOT, "node_modules"), join(root, "node_modules"), "junction");
  // Windows has no default folder for temporary files.
  const build = (args, env) =>
    box.run(process.execPath, ["--import", "tsx", "build.ts", ...args], { cwd: root, env: { TEMP: box.root, ...env } });
  return { root, build };
}

/** Commits a copy and serves it on the loopback, since Codex refuses `file:` URLs. Returns the git URL. */
export async function serveRepository(box) {
  const root = copyCheckout(box);
  const git = (...args) => execFileSync("git", args, { cwd: root, env: box.env, stdio: "pipe" });
  git("init");
  git("add", ".");
  git("-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-m", "Copy");
  git("update-server-info");
  const { url } = await listen((request, response) => {
    const path = join(root, ".git", new URL(request.url, url).pathname.replace("/tripod.git/", ""));
    if (existsSync(path)) response.end(readFileSync(path));
    else response.writeHead(404).end();
  });
  return `${url}/tripod.git`;
}
