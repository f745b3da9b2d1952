// `uninstall`: has the harness forget the plugin, then deletes its copy.

import type { Invocation, Output } from "../core/command.ts";
import type { Target } from "../core/installer.ts";
import type { Plugin } from "../core/plugin.ts";
import { messageOf, PluginError } from "../lib/errors.ts";
import { commandLine } from "../lib/shell.ts";
import { deleteCopy, requirePrograms, runStep, targetsOf } from "./targets.ts";

export async function uninstall(plugin: Plugin, invocation: Invocation): Promise<Output> {
  const { bundle } = invocation;
  const targets = await targetsOf(plugin, invocation);
  const registered = targets.filter((target) => target.isRegistered());
  requirePrograms(registered, "remove");
  for (const target of targets) {
    try {
      if (registered.includes(target)) {
        for (const { remove } of target.steps.toReversed()) if (remove) runStep(remove);
      }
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
    nextSteps: () => Promise.resolve(registered.length > 0 ? [`Restart ${titles(registered)}.`] : []),
  };
}
