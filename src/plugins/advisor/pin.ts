// Ties the automatic modes to the endpoints that the user has allowed. Profiles with different modes share the pins,
// so a change of mode alone allows nothing.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "../../core/host.ts";
import { hasCode, writeAtomically } from "../../lib/files.ts";
import { isObject, tryParse } from "../../lib/json.ts";
import { endpointsOf, knownSetup, type Setup } from "./destination.ts";
import { NotSent } from "./outcome.ts";
import type { Settings } from "./settings.ts";

/** Format 1 has `endpoints` too. */
interface Pins {
  endpoints: string[];
  /** A mode that was chosen before its endpoint was known. Its first use pins. */
  awaiting?: string;
}

/** The very first use pins. Pins that cannot be read allow nothing. */
export function holdsPin(host: Host, setup: Setup): boolean {
  const standing = standingOf(host, setup);
  if (standing === "firstUse") pin(host, setup);
  return standing !== "suspended";
}

export function standingOf(host: Host, setup: Setup): "firstUse" | "pinned" | "suspended" {
  const pins = readPins(host);
  if (!pins || pins.awaiting === setup.settings.approvalMode) return "firstUse";
  return endpointsOf(setup).every((endpoint) => pins.endpoints.includes(endpoint)) ? "pinned" : "suspended";
}

export function pin(host: Host, setup: Setup): void {
  writePins(host, { endpoints: [...new Set([...readPins(host)?.endpoints ?? [], ...endpointsOf(setup)])] });
}

/** The user has just chosen the mode: for the endpoints in force, or else for those of its first use. */
export function pinAnew(host: Host<Settings>): void {
  try {
    const settings = host.settings();
    if (settings.approvalMode === "manual") return;
    const setup = setupIfKnown(host, { ...settings, enabled: true });
    if (setup) pin(host, setup);
    else writePins(host, { endpoints: readPins(host)?.endpoints ?? [], awaiting: settings.approvalMode });
  } catch {
    // A bad setting, or no place to write, which the next call reports.
  }
}

function setupIfKnown(host: Host<Settings>, settings: Settings): Setup | undefined {
  try {
    return knownSetup(host, settings);
  } catch (error) {
    if (error instanceof NotSent) return undefined;
    throw error;
  }
}

export function pinsPath(host: Host): string {
  return join(host.dataDir(), "pin.json");
}

/** Undefined when nothing was ever pinned. */
function readPins(host: Host): Pins | undefined {
  try {
    const pins = tryParse(new TextDecoder().decode(readFileSync(pinsPath(host))));
    if (!isObject(pins) || !Array.isArray(pins.endpoints)) return { endpoints: [] };
    return { endpoints: pins.endpoints.map(String), awaiting: pins.awaiting?.toString() };
  } catch (error) {
    return hasCode(error, "ENOENT") ? undefined : { endpoints: [] };
  }
}

function writePins(host: Host, pins: Pins): void {
  writeAtomically(pinsPath(host), `${JSON.stringify({ version: 2, ...pins }, null, 2)}\n`);
}
