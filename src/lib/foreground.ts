// Runs a program in this process's place: it gets stdin and the signals, and all that it prints goes to stderr.

import { basename, resolve } from "node:path";
import process from "node:process";
import { failure, messageOf, type PluginError } from "./errors.ts";
import { readLines } from "./lines.ts";
import { remark } from "./print.ts";
import { spawnProgram, type Variables } from "./programs.ts";
import { STOP_SIGNALS } from "./signals.ts";

const MAX_LINE_BYTES = 64 * 1024 * 1024;

export interface Launch {
  env?: Variables;
  /** In place of this process's stdin. */
  input?: string;
  /** Gets each line of stdout. */
  onLine?(line: string): void;
}

export class Foreground {
  readonly #program: string;
  readonly #env: Variables;
  #child?: ReturnType<typeof spawnProgram>;
  #signal?: NodeJS.Signals;

  /** `program` is as the user typed it, so a path starts from the working directory. */
  constructor(program: string, env: Variables) {
    this.#program = basename(program) === program ? program : resolve(program);
    this.#env = env;
    for (const signal of STOP_SIGNALS) process.on(signal, this.#pass);
  }

  /** Throws unless the program succeeds, and always once a signal has come. */
  async run(args: string[], { env, input, onLine }: Launch = {}): Promise<void> {
    if (this.#signal) throw this.#failed(this.#signal);
    let ending: number | string | null;
    try {
      const stdin = input === undefined ? "inherit" : "pipe";
      const child = this.#child = spawnProgram(this.#program, args, { ...this.#env, ...env }, [
        stdin,
        "pipe",
        "inherit",
      ]);
      child.stdin?.on("error", () => {}).end(input);
      child.stdout!.on("data", remark);
      let isWhole = true;
      if (onLine) readLines(child.stdout!, MAX_LINE_BYTES, { line: onLine, oversized: () => isWhole = false });
      ending = await new Promise((done, fail) => {
        child.on("error", fail).on("close", (code, signal) => done(code ?? signal));
        // A process that it left behind may hold the pipe open.
        child.on("exit", (code) => (code !== 0 || !onLine) && setTimeout(() => child.stdout!.destroy(), 500).unref());
      });
      if (!isWhole) throw new Error(`it printed a line of over ${MAX_LINE_BYTES} bytes`);
    } catch (error) {
      throw failure("harness_failed", {
        en: `${this.#program} could not be run: ${messageOf(error)}. Check that it is installed and works.`,
        zh: `无法运行 ${this.#program}：${messageOf(error)}。请确认它已安装且能正常工作。`,
      });
    } finally {
      this.#child = undefined;
    }
    if (this.#signal || ending !== 0) throw this.#failed(this.#signal ?? ending);
  }

  release(): void {
    for (const signal of STOP_SIGNALS) process.off(signal, this.#pass);
  }

  readonly #pass = (signal: NodeJS.Signals): void => {
    this.#signal = signal;
    if (this.#child) this.#child.kill(signal);
    // Ends a wait for input.
    else process.stdin.destroy(this.#failed(signal));
  };

  #failed(ending: number | string | null): PluginError {
    const name = basename(this.#program);
    return failure(
      "harness_failed",
      typeof ending === "number"
        ? {
          en: `${name} exited with ${ending}. Its output above says why.`,
          zh: `${name} 以退出码 ${ending} 结束。原因见上面的输出。`,
        }
        : { en: `${name} was stopped by ${ending}.`, zh: `${name} 被 ${ending} 中止。` },
    );
  }
}
