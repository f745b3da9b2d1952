// Installs what the tests need. Plain JavaScript, since it runs before anything is installed.
// With `hosts`, also the real harnesses and a Node that DSH runs on.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const PNPM = join(ROOT, "node_modules/pnpm/bin/pnpm.cjs");
export const HOSTS = join(ROOT, "test/hosts");

const CONDA_NODE = join(ROOT, ".cache/node24");
const runsDsh = Number.parseInt(process.versions.node) >= 22;
export const DSH_NODE = runsDsh ? process.execPath : join(CONDA_NODE, "bin/node");

/** Another DSH to test against, as a version or a tag. It gets a package of its own. */
const DSH_VERSION = process.env.TRIPOD_DSH_VERSION || undefined;
export const DSH_PACKAGE = DSH_VERSION ? join(ROOT, ".cache", `dsh-${DSH_VERSION}`) : HOSTS;

function run(command, args, cwd, advice) {
  console.error(`Setting up: ${[command, ...args].join(" ")}`);
  const env = { ...process.env, CI: "true", PATH: `${dirname(DSH_NODE)}${delimiter}${process.env.PATH}` };
  const shell = process.platform === "win32" && command === "npm";
  const { status, stdout } = spawnSync(command, args, { cwd, env, shell, stdio: ["ignore", "pipe", "inherit"] });
  if (status === 0) return;
  // pnpm gives its reasons on stdout.
  console.error(`${stdout ?? ""}${advice}`);
  process.exit(1);
}

/** Installs again only when the lockfile has changed. */
function installOnce(folder, lockfile, install) {
  const stamp = join(folder, "node_modules/.installed");
  const wanted = readFileSync(join(folder, lockfile), "utf8");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;
  install();
  writeFileSync(stamp, wanted);
}

function setUp(withHosts) {
  installOnce(
    ROOT,
    "package-lock.json",
    () => run("npm", ["ci", "--loglevel=error"], ROOT, "Run `npm ci` to see why."),
  );
  if (!withHosts) return;
  if (!existsSync(DSH_NODE)) {
    const advice = "DSH needs Node 22 or newer. Install that, or install micromamba so that this can fetch one.";
    run(
      "micromamba",
      ["create", "-qy", "-p", CONDA_NODE, "--override-channels", "-c", "conda-forge", "nodejs=24"],
      ROOT,
      advice,
    );
  }
  const pnpm = (args, cwd) => run(DSH_NODE, [PNPM, ...args, "--ignore-scripts"], cwd, `pnpm failed in ${cwd}.`);
  installOnce(HOSTS, "pnpm-lock.yaml", () => pnpm(["install", "--frozen-lockfile"], HOSTS));
  if (DSH_VERSION && !existsSync(join(DSH_PACKAGE, "node_modules/@deepseek-ai/dsh"))) {
    mkdirSync(DSH_PACKAGE, { recursive: true });
    writeFileSync(join(DSH_PACKAGE, "package.json"), JSON.stringify({ private: true }));
    pnpm(["add", `@deepseek-ai/dsh@${DSH_VERSION}`], DSH_PACKAGE);
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) setUp(process.argv[2] === "hosts");
