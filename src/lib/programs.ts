// Starting other programs. The working directory may be a workspace, so nothing is ever looked up in it.

import {
  type ChildProcess,
  type ChildProcessByStdio,
  execFile,
  spawn,
  type SpawnOptions,
  spawnSync,
} from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import process from "node:process";
import type { Readable, Writable } from "node:stream";
import { launchEnvironment } from "./environment.ts";

const WINDOWS_EXTENSIONS = [".com", ".exe", ".bat", ".cmd"];

/** Undefined takes a variable away. */
export type Variables = Record<string, string | undefined>;

export interface Surroundings {
  cwd?: string;
  /** Laid over this process's own. */
  env?: Variables;
}

/** `program` is a name on the PATH, or an absolute path. Throws if there is none. Its stderr is dropped. */
export function startProgram(
  program: string,
  args: string[],
  signal: AbortSignal,
  { cwd, env }: Surroundings = {},
): ChildProcessByStdio<Writable, Readable, null> {
  const launch = launchOf(program, args);
  const options = { ...launch.options, cwd, env: { ...launch.options.env, ...env } };
  return spawn(launch.file, launch.args, { ...options, signal, stdio: ["pipe", "pipe", "ignore"] });
}

/** As `startProgram`, with changes to the environment and the caller's own streams. */
export function spawnProgram(
  program: string,
  args: string[],
  env: NodeJS.ProcessEnv,
  stdio: SpawnOptions["stdio"],
): ChildProcess {
  const launch = launchOf(program, args);
  return spawn(launch.file, launch.args, { ...launch.options, env: { ...launch.options.env, ...env }, stdio });
}

/** Runs it to its end, with no input. `output` is its stdout and then its stderr, or why it could not start. */
export function runProgram(program: string, args: string[]): { ok: boolean; output: string } {
  try {
    const launch = launchOf(program, args);
    const result = spawnSync(launch.file, launch.args, { ...launch.options, encoding: "utf8", input: "" });
    if (result.error) throw result.error;
    return { ok: result.status === 0, output: result.stdout + result.stderr };
  } catch (error) {
    return { ok: false, output: (error as Error).message };
  }
}

export interface Confinement {
  cwd: string;
  /** All of its environment, but for the PATH. */
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  maxBytes: number;
  timeoutMs: number;
}

/** Its stdout, or undefined if it exits with a failure. Throws if it cannot start, is stopped or writes too much. */
export function readProgram(program: string, args: string[], limits: Confinement): Promise<string | undefined> {
  const { cwd, env, signal, maxBytes, timeoutMs } = limits;
  return new Promise((resolve, reject) => {
    const launch = launchOf(program, args, env);
    execFile(
      launch.file,
      launch.args,
      { ...launch.options, cwd, signal, maxBuffer: maxBytes, timeout: timeoutMs },
      (error, stdout) => {
        if (!error || typeof error.code === "number") resolve(error ? undefined : stdout);
        // Node's own message quotes the whole command line.
        else if (error instanceof RangeError) reject(new Error(`${program} wrote over ${maxBytes} bytes`));
        else reject(new Error(`${program} did not finish (${error.code ?? error.signal})`));
      },
    ).stdin?.on("error", () => {}).end();
  });
}

interface Launch {
  file: string;
  args: string[];
  options: Pick<SpawnOptions, "env" | "windowsHide" | "windowsVerbatimArguments">;
}

function launchOf(program: string, args: string[], env: NodeJS.ProcessEnv = launchEnvironment()): Launch {
  const isWindows = process.platform === "win32";
  // An empty or relative entry means the working directory. Windows allows quotes around one.
  const folders = (process.env.PATH ?? "").split(delimiter)
    .map((folder) => isWindows ? folder.replaceAll('"', "") : folder).filter((folder) => isAbsolute(folder));
  const names = isWindows ? WINDOWS_EXTENSIONS.map((extension) => program + extension) : [program];
  const file = isAbsolute(program)
    ? program
    : folders.flatMap((folder) => names.map((name) => join(folder, name))).find(isExecutable);
  if (!file) throw new Error(`${program} is not on the PATH`);

  const options = { env: environmentWith(folders, env), windowsHide: true };
  if (!isWindows || !/\.(bat|cmd)$/i.test(file)) return { file, args, options };
  // npm installs programs as batch files, which only cmd.exe runs.
  return {
    file: join(process.env.SystemRoot ?? "C:\\Windows", "System32", "cmd.exe"),
    args: ["/d", "/e:on", "/v:off", "/s", "/c", `"${[file, ...args].map(batchWord).join(" ")}"`],
    options: { ...options, windowsVerbatimArguments: true },
  };
}

/** The program may be a launcher that looks `node` up in its turn. */
function environmentWith(folders: string[], env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  // Windows spells it `Path`.
  const others = Object.entries(env).filter(([name]) => name.toUpperCase() !== "PATH");
  return {
    ...Object.fromEntries(others),
    ...(folders.length > 0 && { PATH: folders.join(delimiter) }),
    NoDefaultCurrentDirectoryInExePath: "1",
  };
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Quotes a word for cmd.exe, and for the program to which the batch file passes it on. */
function batchWord(word: string): string {
  if (/[\r\n]/.test(word)) throw new Error("a batch file cannot be given a line break");
  if (/^[\w@:./-]+$/.test(word)) return word;
  const quoted = word.replace(/(\\*)("|$)/g, "$1$1$2$2");
  // Quotes do not stop %NAME% from expanding. An empty slice of %cd% after each percent sign does.
  return `"${quoted.replaceAll("%", "%%cd:~,%")}"`;
}
