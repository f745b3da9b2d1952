// What a change of settings takes with it, for every form and for `config`.

import { type Field, type SecretField, variableOf } from "./fields.ts";
import type { StoredSettings } from "./settings.ts";

/** The settings that belonged to a choice's earlier value. */
export function settingsToClear(field: Field | undefined, before: unknown, after: unknown): readonly string[] {
  return field?.kind === "choice" && before !== after ? field.clears ?? [] : [];
}

/** The variables whose keys would otherwise go to an endpoint that they were not saved for. */
export function keysToDrop(field: SecretField, before: StoredSettings, after: StoredSettings): string[] {
  return [before, after].map((values) => variableOf(field, values))
    .filter((variable) => endpointOf(field, variable, before) !== endpointOf(field, variable, after));
}

/** Where the key in `variable` belongs. That of a provider which is not in use belongs to its default endpoint. */
function endpointOf(field: SecretField, variable: string, values: StoredSettings): string {
  const inUse = variableOf(field, values) === variable;
  const by = typeof field.variable === "string" ? undefined : field.variable.by;
  return JSON.stringify(field.boundTo.map((key) => inUse && key !== by ? values[key] : undefined));
}
