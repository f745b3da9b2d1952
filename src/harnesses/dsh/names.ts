// What a plugin's things are called in DSH, at run time and for the command line that looks in from outside.

import type { Bundle } from "../../core/bundle.ts";
import { packageName, type Plugin } from "../../core/plugin.ts";
import { homeFolder } from "../../lib/homes.ts";
import type { JsonObject } from "../../lib/json.ts";

/** The repository's own package, which holds every plugin. */
export const ROOT_PACKAGE = "dsh-tripod";
export const ROOT_TITLE = "Tripod";

/** The file in which DSH's home, and each profile, lists its rows. */
export const PATCH = "cordis.patch.yml";

/** One row of one profile. */
export interface Place {
  home: string;
  /** The profile's folder. */
  profile: string;
  rowId: string;
}

/** What the build works out for DSH. */
export type Assets = {
  /** The script of the plugin's cards, packed. */
  cards: string;
  /** Each tool's parameters, within DSH's subset of JSON Schema. */
  parameters: Record<string, JsonObject>;
};

export function assetsOf({ assets }: Pick<Bundle, "assets">): Assets {
  return assets.dsh as Assets;
}

export function dshHome(): string {
  return homeFolder("DSH_HOME", ".dsh");
}

/** The plugin's data folder, as steps from DSH's home. */
export function dataPathOf(plugin: Plugin): string[] {
  return ["tripod", plugin.id];
}

/** The plugin's row in its own package and in the root package. With one id, installing both would stop DSH 0.1. */
export function rowIdsOf(plugin: Plugin): [own: string, root: string] {
  return [packageName(plugin), `${ROOT_PACKAGE}-${plugin.id}`];
}
