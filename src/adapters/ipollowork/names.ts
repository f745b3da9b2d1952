// The ids that the service and its manifest must agree on.

import type { Plugin, Tool } from "../../host/types.ts";

/** The authorization method whose form holds the key and every setting. */
export const FORM_ID = "settings";

/** iPolloWork's ids are lowercase, and already scoped by the plugin. */
export function actionIdOf(plugin: Plugin, tool: Tool): string {
  return tool.name.replace(`${plugin.id}_`, "").replace(/_|(?<=[a-z])(?=[A-Z])/g, "-").toLowerCase();
}
