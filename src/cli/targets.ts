// The places that `install` and `uninstall` work on, and running the harness's own commands there.

import { dirname } from "node:path";
import type { Invocation } from "../core/command.ts";
import type { Target } from "../core/installer.ts";
import type { Plugin } from "../core/plugin.ts";
import { HARNESSES } from "../harnesses/index.ts";
import { PluginError, UsageError } from "../lib/errors.ts";
import { removeTree } from "../lib/files.ts";
import { withLongLock } from "../lib/long-lock.ts";
import { runProgram } from "../lib/programs.ts";
import { shellWord } from "../lib/shell.ts";

const MAX_OUTPUT_SHOWN = 2000;

export async function targetsOf(plugin: Plugin, { bundle, operands: [id], options }: Invocation): Promise<Target[]> {
  const installer = HARNESSES.find((harness) => harness.id === id)?.installer;
  if (!installer) {
    throw new UsageError(
      `Name a harness: ${HARNESSES.flatMap(({ id, installer }) => installer ? id : []).join(", ")}.`,
    );
  }
  const foreign = Object.keys(options).find((name) =>
    !installer.options?.[name] && HARNESSES.some((other) => other.installer?.options?.[name])
  );
  if (foreign) throw new UsageError(`--${foreign} is not for ${id}.`);
  return (await installer.load()).targets(plugin, bundle, options);
}

/** Otherwise one install could delete the files of another, or undo what that has just registered. */
export function aloneIn(target: Target, work: () => void): Promise<void> {
  return withLongLock(dirname(target.folder), work);
}

export function deleteCopy({ loader, link, folder }: Target): void {
  for (const path of [loader?.path, link, folder]) if (path) removeTree(path);
}

/** Returns what each program says of its version. */
export function requirePrograms(targets: Target[], action: "add" | "remove"): string[] {
  return [...new Set(targets.flatMap(({ needs }) => needs))].map((program) => {
    const { ok, output } = runProgram(program, ["--version"]);
    if (ok) return output;
    const byHand = targets.map(({ byHand }) => byHand[action]).join("\nLikewise, ");
    const step = `Install ${program}, put it on the PATH and try again. Or, by hand, ${byHand}`;
    throw new PluginError(
      "program_missing",
      `${describeFailure([program, "--version"], output)}\nNothing was changed. ${step}`,
    );
  });
}

export function runStep(words: string[]): void {
  const failure = failureOf(words);
  if (failure) throw new Error(failure);
}

/** Runs a command, and gives its own words if it fails. */
export function failureOf(words: string[]): string | undefined {
  const [program = "", ...args] = words;
  const { ok, output } = runProgram(program, args);
  return ok ? undefined : describeFailure(words, output);
}

function describeFailure(words: string[], output: string): string {
  const cause = output.replace(/Stack backtrace:[^]*/, "").trim().slice(-MAX_OUTPUT_SHOWN);
  // How programs in Rust and in Node report a folder that Windows will not let them replace.
  const isHeld = /\(os error (5|32)\)|\bEBUSY\b/.test(cause);
  const step = isHeld ? `\nA running ${words[0]} may be holding these files. Quit it first.` : "";
  return `\`${words.map(shellWord).join(" ")}\` failed:\n${cause}${step}`;
}
