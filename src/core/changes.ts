// What a change of settings takes with it, for every form and for `config`.

import type { Field } from "./fields.ts";

/** The settings that belonged to a choice's earlier value. */
export function settingsToClear(field: Field | undefined, before: unknown, after: unknown): readonly string[] {
  if (field?.kind !== "choice" || before === after || field.keptBy?.includes(after as string)) return [];
  return field.clears ?? [];
}
