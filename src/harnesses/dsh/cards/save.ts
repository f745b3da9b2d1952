// Saves a draft, all or nothing: first the settings, which can be put back from here, and then the keys.

import { PluginError } from "../../../lib/errors.ts";
import { differs, type Draft } from "./draft.ts";
import type { Dsh, PluginCards, Saved, Section } from "./types.ts";

/** Gives false when `read` is out of date, and rejects when DSH refuses a step. Either way it undoes its steps. */
export async function save(dsh: Dsh, plugin: PluginCards, read: Saved, draft: Draft): Promise<boolean> {
  const { changes, keyChanges: keys, chosenAgain } = draft;
  // First, since it waits for a save that another DSH has under way.
  const inForce = await dsh.ask(plugin, "beforeSave");
  const section = await dsh.section(plugin);
  // The values too, since revisions start again with DSH.
  if (differs([section.revision, section.value], [read.section.revision, read.section.value])) return false;
  if (keys.some(({ variable, seen }) => inForce.keys[variable]?.digest !== seen)) return false;

  const names = Object.keys(changes);
  const written = names.length > 0 ? await dsh.write(section, changes) : undefined;
  let isDone = false;
  try {
    const overridden = names.find((key) => differs(written?.value[key] ?? "", changes[key] ?? ""));
    if (overridden) {
      const { en, zh } = plugin.fields[overridden]!.label;
      const text = { en: `DSH's configuration overrides ${en}`, zh: `DSH 的配置覆盖了“${zh}”` };
      throw new PluginError("overridden", text.en, text);
    }
    isDone = keys.length + chosenAgain.length === 0 || await dsh.ask(plugin, "finishSave", { keys, chosenAgain });
    return isDone;
  } finally {
    if (written && !isDone) await putBack(dsh, plugin, written, section, names);
  }
}

async function putBack(
  dsh: Dsh,
  plugin: PluginCards,
  written: Section,
  { value }: Section,
  names: string[],
): Promise<void> {
  await dsh.write(written, Object.fromEntries(names.map((key) => [key, value[key]]))).catch(() => {
    const labels = names.map((key) => plugin.fields[key]!.label);
    const en = `it broke off after ${
      labels.map(({ en }) => en).join(", ")
    } had been saved. Check the card and save again`;
    throw new PluginError("partly_saved", en, {
      en,
      zh: `保存“${labels.map(({ zh }) => zh).join("、")}”后中断，请核对后再保存`,
    });
  });
}
