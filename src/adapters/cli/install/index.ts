// `install` and `uninstall`: writes the build's folder from this very file, and has the harness register it.

import { readFileSync } from "node:fs";
import { messageOf, PluginError } from "../../../host/errors.ts";
import { removeTree } from "../../../lib/files.ts";
import { runProgram } from "../../../lib/programs.ts";
import { folderOf } from "../../../release/folder.ts";
import { writeFolder } from "../../../release/write.ts";
import { commandLine, shellWord } from "../../standalone/host.ts";
import { type Invocation, type Output, usageError } from "../verb.ts";
import { codexTarget } from "./codex.ts";
import { dshTarget } from "./dsh.ts";
import type { Target } from "./target.ts";

const MAX_OUTPUT_SHOWN = 2000;

export function install(invocation: Invocation): Output {
  const { plugin, bundle } = invocation;
  const target = targetOf(invocation);
  requirePrograms(target.needs, target.byHand.add);
  const isFirst = !target.isRegistered();
  const undo: string[][] = [];
  try {
    writeFolder(target.folder, target.layout(folderOf(plugin, bundle, readFileSync(bundle.path, "utf8"))));
    for (const { add, remove } of target.steps) {
      run(add);
      undo.unshift(remove);
    }
  } catch (error) {
    // An earlier install stays: a harness that lists a plugin whose files are gone may not start.
    if (isFirst) {
      undo.forEach(failureOf);
      deleteCopy(target);
    }
    const state = isFirst ? "Nothing was installed" : "The plugin stays installed";
    throw new PluginError("install_failed", `${messageOf(error)}\n${state}. Correct this and run install again.`);
  }
  const steps = [...target.nextSteps, `Check the result: ${commandLine(bundle)} doctor`];
  return {
    text: [
      `Installed ${plugin.title.en} ${bundle.version} in ${target.title}, from ${target.folder}.`,
      isFirst ? "Next:" : "It replaces the earlier copy; settings and records are kept. Next:",
      ...steps.map((step, index) => `${index + 1}. ${step}`),
    ].join("\n"),
  };
}

export function uninstall(invocation: Invocation): Output {
  const { plugin, bundle } = invocation;
  const target = targetOf(invocation);
  const isRegistered = target.isRegistered();
  if (isRegistered) requirePrograms(target.needs, target.byHand.remove);
  try {
    if (isRegistered) { for (const { remove } of target.steps.toReversed()) run(remove); }
    deleteCopy(target);
  } catch (error) {
    throw new PluginError("uninstall_failed", `${messageOf(error)}\nCorrect this, or ${target.byHand.remove}`);
  }
  return {
    text: isRegistered
      ? `Removed ${plugin.title.en} from ${target.title}; restart it. Settings, keys and records are kept.`
      : `${target.title} has no copy that install made. To find others: ${commandLine(bundle)} doctor`,
  };
}

function targetOf({ plugin, bundle, operands: [harness], options: { profile } }: Invocation): Target {
  if (harness === "dsh") return dshTarget(plugin, bundle, profile?.toString());
  if (harness !== "codex") throw usageError("Name a harness: dsh or codex.");
  if (profile !== undefined) throw usageError("--profile is for dsh only.");
  return codexTarget(plugin, bundle);
}

function deleteCopy({ link, folder }: Target): void {
  for (const path of [link, folder]) if (path) removeTree(path);
}

function requirePrograms(programs: string[], byHand: string): void {
  for (const program of programs) {
    const failure = failureOf([program, "--version"]);
    if (!failure) continue;
    const step = `Install ${program}, put it on the PATH and try again. Or, by hand, ${byHand}`;
    throw new PluginError("program_missing", `${failure}\nNothing was changed. ${step}`);
  }
}

function run(words: string[]): void {
  const failure = failureOf(words);
  if (failure) throw new Error(failure);
}

/** Runs a command, and gives its own words if it fails. */
function failureOf(words: string[]): string | undefined {
  const [program = "", ...args] = words;
  const { ok, output } = runProgram(program, args);
  if (ok) return undefined;
  const cause = output.replace(/Stack backtrace:[^]*/, "").trim().slice(-MAX_OUTPUT_SHOWN);
  // How Codex and pnpm report a folder that Windows will not let them replace.
  const isHeld = /\(os error (5|32)\)|\bEBUSY\b/.test(cause);
  const step = isHeld ? `\nA running ${program} may be holding these files. Quit it first.` : "";
  return `\`${words.map(shellWord).join(" ")}\` failed:\n${cause}${step}`;
}
