// `install`: writes the build's folder from this very file, and has the harness register it.

import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Invocation, Output } from "../core/command.ts";
import { isNewer, versionOfFile } from "../core/copies.ts";
import type { Target } from "../core/installer.ts";
import type { Plugin } from "../core/plugin.ts";
import { HARNESSES } from "../harnesses/index.ts";
import { addressed, messageOf, PluginError } from "../lib/errors.ts";
import { type Files, writeFiles, writeFolder } from "../lib/generated.ts";
import { commandLine } from "../lib/shell.ts";
import { standaloneHost } from "./host.ts";
import { folderOf } from "./plugin-folder.ts";
import { aloneIn, deleteCopy, failureOf, requirePrograms, runStep, targetsOf } from "./targets.ts";

export async function install(plugin: Plugin, invocation: Invocation): Promise<Output> {
  const { bundle } = invocation;
  const targets = await targetsOf(plugin, invocation);
  const [version = ""] = requirePrograms(targets, "add");
  const files = await folderOf(plugin, bundle, readFileSync(bundle.path, "utf8"));
  if (!invocation.options.downgrade) { for (const target of targets) refuseOlder(plugin, bundle.version, target); }
  const [lines, steps, obstacles]: [string[], string[], string[]] = [[], [], []];
  let failed = false;
  for (const target of targets) {
    const other = target.isRegistered() ? undefined : target.otherRoute?.();
    if (other) {
      lines.push(`${target.title} has it already, from ${other}. Upgrade that, or remove it and run install again.`);
      obstacles.push(lines.at(-1)!);
      continue;
    }
    const replaces = target.isRegistered() ? " It replaces the earlier copy; settings and records are kept." : "";
    await installInto(target, files, lines);
    lines.push(`Installed ${plugin.title.en} ${bundle.version} in ${target.title}, from ${target.folder}.${replaces}`);
    const howToEnable = target.howToEnable?.();
    if (howToEnable) {
      lines.push(`It is switched off there, and stays off. ${howToEnable}`);
      obstacles.push(howToEnable);
    }
    failed ||= !!howToEnable;
    steps.push(...target.nextSteps(version.trim()));
  }
  const next = [...new Set(steps), `Check the result: ${commandLine(bundle)} doctor`];
  return {
    text: lines.join("\n"),
    closing: ["Next:", ...next.map((step, index) => `${index + 1}. ${step}`)].join("\n"),
    failed: failed || steps.length === 0,
    nextSteps: async () => [...obstacles, ...(await faultsInSetUp(plugin, invocation)).map(addressed), ...steps],
  };
}

function refuseOlder(plugin: Plugin, version: string, target: Target): void {
  if (!target.isRegistered()) return;
  const file = `${plugin.id}.mjs`;
  // The link may lead to a copy that the harness installed itself.
  const copies = [
    ...target.link ? [join(target.link, file)] : [],
    ...Object.keys(target.layout({ [file]: "" })).filter((path) => basename(path) === file)
      .map((path) => join(target.folder, path)),
  ];
  const installed = copies.map(versionOfFile).find(Boolean);
  if (!installed || !isNewer(installed, version)) return;
  throw new PluginError(
    "newer_installed",
    `${target.title} has ${plugin.title.en} ${installed}, and this file is the older ${version}. Nothing was changed. ` +
      "To go back to it all the same, add --downgrade.",
  );
}

/** As the harness will see the settings, if it reads the file. */
async function faultsInSetUp(plugin: Plugin, { bundle, operands: [id] }: Invocation): Promise<string[]> {
  if (HARNESSES.find((harness) => harness.id === id)?.ownSettings) return [];
  try {
    const host = standaloneHost(plugin, bundle, id);
    host.settings();
    return (await plugin.diagnose?.(host) ?? []).filter(({ ok }) => ok === false).map(({ text }) => text);
  } catch (error) {
    return [messageOf(error)];
  }
}

/** `done` tells of the targets before this one. */
async function installInto(target: Target, files: Files, done: string[]): Promise<void> {
  try {
    await aloneIn(target, () => place(target, files));
  } catch (error) {
    const state = `${
      target.isRegistered() ? "The plugin stays installed" : "Nothing was installed"
    } in ${target.title}`;
    const lines = [messageOf(error), ...done, `${state}. Correct this and run install again.`];
    throw new PluginError("install_failed", lines.join("\n"));
  }
}

function place(target: Target, files: Files): void {
  const isFirst = !target.isRegistered();
  const { loader } = target;
  const undo: string[][] = [];
  try {
    writeFolder(target.folder, target.layout(files));
    if (loader) writeFiles(dirname(loader.path), { [basename(loader.path)]: loader.text });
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
    throw error;
  }
}
