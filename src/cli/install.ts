// `install`: writes the build's folder from this very file, and has the harness register it.

import { readFileSync } from "node:fs";
import type { Invocation, Output } from "../core/command.ts";
import type { Target } from "../core/installer.ts";
import type { Plugin } from "../core/plugin.ts";
import { messageOf, PluginError } from "../lib/errors.ts";
import { type Files, writeFolder } from "../lib/generated.ts";
import { commandLine } from "../lib/shell.ts";
import { folderOf } from "./plugin-folder.ts";
import { deleteCopy, failureOf, requirePrograms, runStep, targetsOf } from "./targets.ts";

export async function install(plugin: Plugin, invocation: Invocation): Promise<Output> {
  const { bundle } = invocation;
  const targets = await targetsOf(plugin, invocation);
  const [version = ""] = requirePrograms(targets, "add");
  const files = await folderOf(plugin, bundle, readFileSync(bundle.path, "utf8"));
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
      runStep(add);
      if (remove) undo.unshift(remove);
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
