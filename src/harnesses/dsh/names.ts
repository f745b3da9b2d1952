// What a plugin's things are called in DSH, for the adapter and for the command line that looks in from outside.

import { packageName } from "../../core/define.ts";
import type { Plugin } from "../../core/types.ts";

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

/** The plugin's data folder, as steps from DSH's home. */
export function dataPathOf(plugin: Plugin): string[] {
  return ["tripod", plugin.id];
}

/** The plugin's row in its own package and in the root package. With one id, installing both would stop DSH 0.1. */
export function rowIdsOf(plugin: Plugin): [own: string, root: string] {
  return [packageName(plugin), `${ROOT_PACKAGE}-${plugin.id}`];
}
