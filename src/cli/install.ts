// `install` and `uninstall`: writes the build's folder from this very file, and has the harness register it.

import { readFileSync } from "node:fs";
import { messageOf, PluginError } from "../lib/errors.ts";
import { removeTree } from "../lib/files.ts";
import { runProgram } from "../lib/programs.ts";
import { type Files, folderOf } from "../release/folder.ts";
import { writeFolder } from "../lib/generated.ts";
import { commandLine, shellWord } from "./host.ts";
import { type Invocation, type Output, usageError } from "../core/command.ts";
import { codexTarget } from "../harnesses/codex/install.ts";
import { dshTargets } from "../harnesses/dsh/setup/install.ts";
import type { Target } from "../core/installer.ts";

const MAX_OUTPUT_SHOWN = 2000;

export function install(invocation: Invocation): Output {
  const { plugin, bundle } = invocation;
  const targets = targetsOf(invocation);
  const [version = ""] = requirePrograms(targets, "add");
  const files = folderOf(plugin, bundle, readFileSync(bundle.path, "utf8"));
  const [lines, steps]: [string[], string[]] = [[], []];
  let failed = false;
  for (const target of targets) {
    const other = target.isRegistered() ? undefined : target.otherRoute?.();
    if (other) {
      lines.push(`${target.title} has it already, from ${other}. Upgrade that, or remove it and run install again.`);
      continue;
    }
    const replaces = target.isRegistered() ? " It replaces the earlier copy; settings and records are kept." : "";
    installInto(target, files, lines);
    lines.push(`Installed ${plugin.title.en} ${bundle.version} in ${target.title}, from ${target.folder}.${replaces}`);
    const howToEnable = target.howToEnable?.();
    if (howToEnable) lines.push(`It is switched off there, and stays off. ${howToEnable}`);
    failed ||= !!howToEnable;
    steps.push(...target.nextSteps(version.trim()));
  }
  const next = [...new Set(steps), `Check the result: ${commandLine(bundle)} doctor`];
  return {
    text: [...lines, "Next:", ...next.map((step, index) => `${index + 1}. ${step}`)].join("\n"),
    failed: failed || steps.length === 0,
  };
}

/** `done` tells of the targets before this one. */
function installInto(target: Target, files: Files, done: string[]): void {
  const isFirst = !target.isRegistered();
  const undo: string[][] = [];
  try {
    writeFolder(target.folder, target.layout(files));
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
    const state = `${isFirst ? "Nothing was installed" : "The plugin stays installed"} in ${target.title}`;
    const lines = [messageOf(error), ...done, `${state}. Correct this and run install again.`];
    throw new PluginError("install_failed", lines.join("\n"));
  }
}

export function uninstall(invocation: Invocation): Output {
  const { plugin, bundle } = invocation;
  const targets = targetsOf(invocation);
  const registered = targets.filter((target) => target.isRegistered());
  requirePrograms(registered, "remove");
  for (const target of targets) {
    try {
      if (registered.includes(target)) { for (const { remove } of target.steps.toReversed()) run(remove); }
      deleteCopy(target);
    } catch (error) {
      throw new PluginError("uninstall_failed", `${messageOf(error)}\nCorrect this, or ${target.byHand.remove}`);
    }
  }
  const titles = (some: Target[]): string => some.map(({ title }) => title).join(" and ");
  return {
    text: registered.length > 0
      ? `Removed ${plugin.title.en} from ${titles(registered)}; restart it. Settings, keys and records are kept.`
      : `There is no copy that install made in ${titles(targets)}. To find others: ${commandLine(bundle)} doctor`,
  };
}

function targetsOf({ plugin, bundle, operands: [harness], options: { profile } }: Invocation): Target[] {
  if (harness === "dsh") return dshTargets(plugin, bundle, profile?.toString());
  if (harness !== "codex") throw usageError("Name a harness: dsh or codex.");
  if (profile !== undefined) throw usageError("--profile is for dsh only.");
  return [codexTarget(plugin, bundle)];
}

function deleteCopy({ link, folder }: Target): void {
  for (const path of [link, folder]) if (path) removeTree(path);
}

/** Returns what each program says of its version. */
function requirePrograms(targets: Target[], action: "add" | "remove"): string[] {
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

function run(words: string[]): void {
  const failure = failureOf(words);
  if (failure) throw new Error(failure);
}

/** Runs a command, and gives its own words if it fails. */
function failureOf(words: string[]): string | undefined {
  const [program = "", ...args] = words;
  const { ok, output } = runProgram(program, args);
  return ok ? undefined : describeFailure(words, output);
}

function describeFailure(words: string[], output: string): string {
  const cause = output.replace(/Stack backtrace:[^]*/, "").trim().slice(-MAX_OUTPUT_SHOWN);
  // How Codex and pnpm report a folder that Windows will not let them replace.
  const isHeld = /\(os error (5|32)\)|\bEBUSY\b/.test(cause);
  const step = isHeld ? `\nA running ${words[0]} may be holding these files. Quit it first.` : "";
  return `\`${words.map(shellWord).join(" ")}\` failed:\n${cause}${step}`;
}
