// Saves a draft in the one order in which no failure can leave a key with the wrong endpoint.

import { differs, type Draft } from "./draft.ts";
import type { Credential, Dsh, PluginCards, Section } from "./types.ts";

/** Gives false, having changed nothing, when `read` is out of date. Rejects when DSH refuses a step. */
export async function save(
  dsh: Dsh,
  plugin: PluginCards,
  read: Section,
  { changes, secrets }: Draft,
): Promise<boolean> {
  let section = await dsh.section(plugin);
  // The values too, since revisions start again with DSH.
  if (differs([section.revision, section.value], [read.revision, read.value])) return false;

  const toDrop = Object.values(secrets).flatMap(({ moved, removed, variable }) =>
    removed ? [...moved, variable] : moved
  ).filter(Boolean);
  if (toDrop.length > 0) {
    for (const [variable, state] of Object.entries(await dsh.credentials(toDrop))) {
      if (isStored(state)) await dsh.dropKey(variable);
    }
  }

  const keys = Object.keys(changes);
  // DSH tells a plugin only of a value that changes, so one that is chosen again is emptied first.
  const repeated = keys.filter((key) => changes[key] === section.value[key]);
  if (repeated.length > 0) section = await dsh.write(section, Object.fromEntries(repeated.map((key) => [key])));
  if (keys.length > 0) section = await dsh.write(section, changes);
  const overridden = keys.find((key) => differs(section.value[key] ?? "", changes[key] ?? ""));
  if (overridden) throw new Error(`DSH's configuration overrides ${overridden}`);

  for (const { variable, value } of Object.values(secrets)) if (value) await dsh.storeKey(variable, value);
  return true;
}

/** Whether DSH's own store holds the key, rather than the environment or a `.env` file. */
export function isStored(state: Credential | undefined): boolean {
  return !!state?.configured && !state.source?.endsWith("env");
}
