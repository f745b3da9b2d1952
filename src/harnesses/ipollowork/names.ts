// What the service and its manifest must agree on.

import type { Field } from "../../core/fields.ts";
import type { Plugin } from "../../core/plugin.ts";
import type { Tool } from "../../core/tool.ts";

/** An authorization method, whose form holds settings or the key. */
export interface Form {
  id: string;
  since?: string;
  fields: [key: string, field: Field][];
}

/** iPolloWork cannot read a saved form once it has gained a field, so each release's new settings get their own. */
export function formsOf(plugin: Plugin): Form[] {
  const fields = Object.entries(plugin.fields).filter(([, { shownOn }]) => shownOn !== "cards");
  return [...new Set(fields.map(([, { since }]) => since))].map((since) => ({
    id: since ? `settings-${since}` : "settings",
    since,
    fields: fields.filter(([, field]) => field.since === since),
  }));
}

/** iPolloWork's ids are lowercase, and already scoped by the plugin. */
export function actionIdOf(plugin: Plugin, tool: Tool): string {
  return tool.name.replace(`${plugin.id}_`, "").replace(/_|(?<=[a-z])(?=[A-Z])/g, "-").toLowerCase();
}
