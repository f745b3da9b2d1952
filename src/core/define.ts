// How a plugin is declared, and the facts that every adapter derives from the declaration.

import { type Fields, type SettingsOf, variablesOf } from "./fields.ts";
import type { Host, Plugin, Tool } from "./types.ts";

export function definePlugin<const F extends Fields>(plugin: Plugin<SettingsOf<F>> & { fields: F }): Plugin {
  return plugin;
}

/** Infers `run`'s input from the schema. */
export function defineTool<Settings, Input, Result extends object>(
  tool: Tool<Settings, Input, Result>,
): Tool<Settings> {
  return tool;
}

/** The name of the package, of DSH's row and settings namespace, and of the Codex plugin. */
export function packageName(plugin: Pick<Plugin, "id">): string {
  return `tripod-${plugin.id}`;
}

/** Every variable that the plugin itself reads. */
export function environmentOf(plugin: Plugin): string[] {
  const secrets = Object.values(plugin.fields).flatMap((field) => field.kind === "secret" ? variablesOf(field) : []);
  return [...secrets, ...plugin.environment];
}

/** A plugin that is off or badly set up urges nothing; the cause is reported when a tool is called. */
export function guidanceOf(plugin: Plugin, host: Host): string | undefined {
  try {
    return plugin.guidance?.(host);
  } catch {
    return undefined;
  }
}
