// A throwaway home and workspace with a clean environment, and processes run inside them.
import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT } from "../../.ci/setup.mjs";

export const IDS = ["jev", "structured-output", "advisor"];
export const builtFile = (id) => join(ROOT, "dist", id, `${id}.mjs`);

// Without macOS's link to /private, or Windows's short names.
const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), "tripod-")));
const cleanups = [];
const children = new Set();

process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

// Unless it is handled, this signal skips the above.
process.on("SIGTERM", () => process.exit(1));

export function onCleanup(cleanup) {
  cleanups.push(cleanup);
}

/** Stops every server and process started since the last call. */
export async function cleanUp() {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
}

/**
 * Shares what `create` starts between the tests of a suite: the first to call the returned function starts it, and it
 * stops after the last. Each test opens its own conversation, and leaves the settings as it found them.
 */
export function shared(test, create) {
  let created;
  const kept = [];
  test.after(() => {
    cleanups.push(...kept);
    return cleanUp();
  });
  async function start() {
    const before = cleanups.length;
    try {
      return await create();
    } finally {
      kept.push(...cleanups.splice(before));
    }
  }
  return () => created ??= start();
}

export function sandbox(variables = {}) {
  const root = mkdtempSync(join(scratch, "box-"));
  const [home, workspace] = [join(root, "home"), join(root, "work space")];
  mkdirSync(home);
  mkdirSync(workspace);
  const PATH = [dirname(process.execPath), "/usr/bin", "/bin"].join(delimiter);
  const env = {
    HOME: home,
    USERPROFILE: home,
    SystemRoot: process.env.SystemRoot,
    LANG: "C.UTF-8",
    PATH,
    ...variables,
  };
  return {
    root,
    home,
    workspace,
    env,
    /** Writes a file, by default into the workspace; anything but text or bytes is written as JSON. */
    write(name, content, folder = workspace) {
      const path = join(folder, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(
        path,
        typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content),
      );
      return path;
    },
    settings(id, values) {
      return this.write(`.tripod/${id}.json`, values, home);
    },
    /** Starts a process. `exited` gives its code and output. */
    start(command, args, options = {}) {
      const child = spawn(command, args, { cwd: options.cwd ?? workspace, env: { ...env, ...options.env } });
      const output = { stdout: "", stderr: "" };
      for (const name of options.quiet ? ["stderr"] : ["stdout", "stderr"]) {
        child[name].setEncoding("utf8").on("data", (text) => output[name] += text);
      }
      child.stdin.on("error", () => {});
      children.add(child);
      const exited = new Promise((resolve, reject) => {
        child.on("error", reject).on("close", (code, signal) => {
          children.delete(child);
          resolve({ code, signal, ...output });
        });
      });
      async function stop(signal = "SIGTERM") {
        child.kill(signal);
        const timer = setTimeout(() => child.kill("SIGKILL"), 3000);
        return await exited.finally(() => clearTimeout(timer));
      }
      onCleanup(() => stop().catch(() => {}));
      return { child, output, exited, stop };
    },
    /** Runs a process to its end, with `options.input` on stdin. */
    run(command, args, options = {}) {
      const { child, exited } = this.start(command, args, options);
      const timer = setTimeout(() => child.kill("SIGKILL"), options.timeout ?? 90_000);
      child.stdin.end(options.input ?? "");
      return exited.finally(() => clearTimeout(timer));
    },
    /** Runs a built plugin's command line. */
    cli(id, args, options) {
      return this.run(process.execPath, [builtFile(id), ...args], options);
    },
  };
}

/** Polls until `probe` gives something truthy, and returns that. Ever less often, since a probe takes a busy host's time. */
export async function until(probe, what = String(probe), timeout = 30_000) {
  for (let end = Date.now() + timeout, ms = 20; Date.now() < end; await sleep(ms = Math.min(ms * 1.5, 150))) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`Timed out waiting for ${what}`);
}
