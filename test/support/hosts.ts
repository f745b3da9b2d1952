// The real hosts: where each pinned copy lies, and how it is installed.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import process from "node:process";
import { ROOT } from "../../.ci/setup.mjs";

export const HOSTS = join(ROOT, "test/hosts");
const CACHE = join(ROOT, ".cache");
const WHEEL = join(CACHE, "dsh-0.2");
export const ORACLE = join(CACHE, "oracle/node_modules/@steipete/oracle");

/** A Node that DSH's npm package runs on. */
export const DSH_NODE = Number.parseInt(process.versions.node) >= 22
  ? process.execPath
  : join(CACHE, "node24/bin/node");

export const onPath = (program) =>
  (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, program)).find(existsSync);

/** The command that runs DSH "0.1", "0.2", or any other version or tag of its npm package. */
export function dshCommand(version) {
  if (version === "0.2") {
    const runtime = join(WHEEL, "deepseek_harness_runtime/runtime");
    return [join(runtime, readdirSync(runtime).find((name) => /^deepseek-harness-sdk-.*64(\.exe)?$/.test(name)))];
  }
  const folder = realpathSync(join(npmFolderOf(version), "node_modules/@deepseek-ai/dsh"));
  return [DSH_NODE, join(folder, JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).bin.dsh)];
}

const npmFolderOf = (version) => version === "0.1" ? HOSTS : join(CACHE, `dsh-${version}`);

const INSTALLERS = {
  /** Codex, the official MCP client and the peers. */
  packages: () =>
    once(join(HOSTS, "node_modules"), "pnpm-lock.yaml", () => pnpm(HOSTS, "install", "--frozen-lockfile")),
  "Node 22+"() {
    if (existsSync(DSH_NODE)) return;
    if (!onPath("micromamba")) throw new Error("this Node is older, and there is no micromamba to fetch one");
    run("micromamba", ["create", "-qyp", join(CACHE, "node24"), "--override-channels", "-cconda-forge", "nodejs=24"]);
  },
  "DSH 0.1"() {
    INSTALLERS["Node 22+"]();
    INSTALLERS.packages();
  },
  "DSH 0.2": () =>
    once(WHEEL, "requirements.txt", () => {
      const python = ["python3", "python"].find((name) => spawnSync(name, ["-m", "pip", "--version"]).status === 0);
      if (!python) throw new Error("there is no Python with pip, which fetches DeepSeek's wheel");
      const only = ["--no-deps", "--only-binary=:all:", "--upgrade", "--target", WHEEL];
      run(python, ["-m", "pip", "install", "-q", ...only, "-r", join(HOSTS, "requirements.txt")]);
    }),
  Oracle: () => addPackage(join(CACHE, "oracle"), "@steipete/oracle", "0.21.2"),
  Chromium() {
    if (!onPath("chromium")) throw new Error("there is no chromium on the PATH");
  },
  /** The sandbox in which DSH 0.2 runs the model's programs. */
  bubblewrap() {
    if (process.platform === "linux" && !onPath("bwrap")) throw new Error("there is no bwrap on the PATH");
  },
};

/** Returns why the host cannot be had, or undefined once it is there. */
export function install(host) {
  try {
    if (host in INSTALLERS) INSTALLERS[host]();
    else installFromNpm(host.replace("DSH ", ""));
  } catch (error) {
    return error.message;
  }
}

function installFromNpm(version) {
  addPackage(npmFolderOf(version), "@deepseek-ai/dsh", version);
}

function addPackage(folder, name, version) {
  INSTALLERS["Node 22+"]();
  if (existsSync(join(folder, "node_modules", name))) return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true }));
  pnpm(folder, "add", `${name}@${version}`);
}

/** Installs again only when the pinning file has changed. */
function once(folder, pins, install) {
  const [stamp, wanted] = [join(folder, ".installed"), readFileSync(join(HOSTS, pins), "utf8")];
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;
  install();
  writeFileSync(stamp, wanted);
}

function pnpm(cwd, ...args) {
  const node = existsSync(DSH_NODE) ? DSH_NODE : process.execPath;
  run(node, [join(ROOT, "node_modules/pnpm/bin/pnpm.cjs"), ...args, "--ignore-scripts"], cwd);
}

function run(command, args, cwd = ROOT) {
  console.error(`Setting up: ${[command, ...args].join(" ")}`);
  const env = { ...process.env, CI: "true", PATH: `${dirname(DSH_NODE)}${delimiter}${process.env.PATH}` };
  const { status, stdout, stderr, error } = spawnSync(command, args, { cwd, env, encoding: "utf8", input: "" });
  if (status !== 0) throw new Error(`${command} failed: ${error?.message ?? `${stdout}${stderr}`.trim().slice(-800)}`);
}
