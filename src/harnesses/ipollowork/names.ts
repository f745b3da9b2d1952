// What the service and its manifest must agree on.

import type { Field } from "../../core/fields.ts";
import type { Plugin } from "../../core/plugin.ts";
import type { Tool } from "../../core/tool.ts";

/** The authorization method whose form holds the key and every setting. */
export const FORM_ID = "settings";

/** With none, the manifest declares no form, and iPolloWork throws if the service asks for it. */
export function formFieldsOf(plugin: Plugin): [key: string, field: Field][] {
  return Object.entries(plugin.fields).filter(([, { shownOn }]) => shownOn !== "cards");
}

/** iPolloWork's ids are lowercase, and already scoped by the plugin. */
export function actionIdOf(plugin: Plugin, tool: Tool): string {
  return tool.name.replace(`${plugin.id}_`, "").replace(/_|(?<=[a-z])(?=[A-Z])/g, "-").toLowerCase();
}
