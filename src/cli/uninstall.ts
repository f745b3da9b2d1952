// `uninstall`: has the harness forget the plugin, then deletes its copy.

import { existsSync } from "node:fs";
import type { Invocation, Output } from "../core/command.ts";
import type { Target } from "../core/installer.ts";
import type { Plugin } from "../core/plugin.ts";
import { messageOf, PluginError } from "../lib/errors.ts";
import { commandLine } from "../lib/shell.ts";
import { aloneIn, deleteCopy, requirePrograms, runStep, targetsOf } from "./targets.ts";

export async function uninstall(plugin: Plugin, invocation: Invocation): Promise<Output> {
  const { bundle } = invocation;
  const targets = await targetsOf(plugin, invocation);
  const registered = targets.filter((target) => target.isRegistered());
  requirePrograms(registered, "remove");
  for (const target of targets) {
    try {
      // The lock would make folders for a harness that has no copy.
      if (existsSync(target.folder)) await aloneIn(target, () => takeOut(target));
      else takeOut(target);
    } catch (error) {
      throw new PluginError("uninstall_failed", `${messageOf(error)}\nCorrect this, or ${target.byHand.remove}`);
    }
  }
  const titles = (some: Target[]): string => some.map(({ title }) => title).join(" and ");
  return {
    text: registered.length > 0
      ? `Removed ${plugin.title.en} from ${titles(registered)}; restart it. Settings, keys and records are kept.`
      : `There is no copy that install made in ${titles(targets)}. To find others: ${commandLine(bundle)} doctor`,
    nextSteps: () => Promise.resolve(registered.length > 0 ? [`Restart ${titles(registered)}.`] : []),
  };
}

function takeOut(target: Target): void {
  if (target.isRegistered()) {
    for (const { remove } of target.steps.toReversed()) if (remove) runStep(remove);
  }
  deleteCopy(target);
}
