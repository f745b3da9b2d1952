// Ties an automatic mode to the endpoints that it was chosen for.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "../../host/types.ts";
import { hasCode, removeFile, writeAtomically } from "../../lib/files.ts";
import { isObject, tryParse } from "../../lib/json.ts";
import { endpointsOf, type Setup, setupOf } from "./destination.ts";
import type { Settings } from "./settings.ts";

/** Pins at a mode's first use. A pin that cannot be read counts as another endpoint's. */
export function holdsPin(host: Host, setup: Setup): boolean {
  try {
    const pinned = tryParse(readFileSync(pathOf(host), "utf8"));
    if (!isObject(pinned)) return false;
    if (pinned.mode === setup.settings.approvalMode) {
      return JSON.stringify(pinned.endpoints) === JSON.stringify(endpointsOf(setup));
    }
  } catch (error) {
    if (!hasCode(error, "ENOENT")) return false;
  }
  pin(host, setup);
  return true;
}

export function pin(host: Host, setup: Setup): void {
  writeAtomically(
    pathOf(host),
    JSON.stringify({ version: 1, mode: setup.settings.approvalMode, endpoints: endpointsOf(setup) }),
  );
}

/** The user has just chosen the mode: for the endpoints in force, or else for those of its first use. */
export function pinAnew(host: Host<Settings>): void {
  try {
    removeFile(pathOf(host));
    pin(host, setupOf(host));
  } catch {
    // Not set up yet, or no place to write, which the next call reports.
  }
}

function pathOf(host: Host): string {
  return join(host.dataDir(), "pin.json");
}
