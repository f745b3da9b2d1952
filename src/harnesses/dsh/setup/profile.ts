// A plugin's copies in one DSH profile, read from the files as DSH composes them.

import { join } from "node:path";
import type { Copy } from "../../../core/copies.ts";
import { packageName, type Plugin } from "../../../core/plugin.ts";
import { textAt } from "../../../lib/homes.ts";
import { objectAt } from "../../../lib/json-at.ts";
import { isObject, type JsonObject, tryParse } from "../../../lib/json.ts";
import { PATCH, ROOT_PACKAGE, rowIdsOf } from "../names.ts";
import { readPatch } from "../yaml.ts";

export interface ProfileCopy extends Copy {
  rowId: string;
  config: JsonObject;
  /** How to switch it on, if it is off. */
  howToEnable?: string;
}

/** In DSH's order, in which the first that is on works. */
export function copiesIn(plugin: Plugin, home: string, profile: string): ProfileCopy[] {
  const bundles = bundlesOf(profile);
  const [ownId, rootId] = rowIdsOf(plugin);
  const copies = [[packageName(plugin), ownId], [ROOT_PACKAGE, rootId]]
    .filter(([name]) => hasPackage(profile, name!))
    .sort(([a], [b]) => bundles ? bundles.indexOf(a) - bundles.indexOf(b) : 0)
    .map(([via = "", rowId = ""]): ProfileCopy => ({
      via,
      rowId,
      version: manifestOf(join(profile, "node_modules", via)).version?.toString() ?? null,
      config: {},
      howToEnable: bundles?.includes(via) === false
        ? `Switch it on in DSH's Plugins, or add it to dsh.profile.bundles in ${join(profile, "package.json")}.`
        : undefined,
    }));

  const isOurs = new RegExp(`(^|[\\\\/])${plugin.id}\\.mjs(\\?.*)?$`);
  for (const patch of [join(profile, PATCH), join(home, PATCH)]) {
    const switchedOff = new Set<ProfileCopy>();
    for (const entry of readPatch(patch)) {
      for (const row of Array.isArray(entry.insert) ? entry.insert.filter(isObject) : [entry]) {
        if (row !== entry && isOurs.test(String(row.name))) {
          copies.push({ via: `a row in ${patch}`, rowId: String(row.id), config: {} });
        }
        const copy = copies.findLast(({ rowId }) => rowId === String(row.id));
        if (!copy) continue;
        if ("config" in row) copy.config = isObject(row.config) ? row.config : {};
        if ("disabled" in row) switchedOff[row.disabled ? "add" : "delete"](copy);
      }
    }
    for (const copy of switchedOff) {
      copy.howToEnable ??= `Switch it on in DSH's Plugins, or take \`disabled\` off the row ${copy.rowId} in ${patch}.`;
    }
  }
  return copies;
}

export function hasPackage(profile: string, name: string): boolean {
  return name in objectAt(manifestOf(profile), "dependencies");
}

/** The packages that are switched on. */
function bundlesOf(profile: string): unknown[] | undefined {
  const { bundles } = objectAt(manifestOf(profile), "dsh", "profile");
  return Array.isArray(bundles) ? bundles : undefined;
}

function manifestOf(folder: string): JsonObject {
  return objectAt(tryParse(textAt(folder, "package.json")));
}
