// The copies that a harness holds: their versions, and what `doctor` says of them.

import { textAt } from "../lib/homes.ts";
import { commandLine } from "../lib/shell.ts";
import type { Bundle } from "./bundle.ts";
import type { Finding } from "./command.ts";

export interface Copy {
  /** The package, plugin or drop-in that brings it. */
  via: string;
  /** Unknown for a drop-in; null when the harness's files for it are gone. */
  version?: string | null;
}

/** Reads it from a built file without running that. Undefined for any other file, or none. */
export function versionOfFile(path: string): string | undefined {
  return /\{version:"([^"]+)",schemas:/.exec(textAt(path))?.[1];
}

/** A release is newer than its pre-releases. */
export function isNewer(version: string, other: string): boolean {
  const [[release = "", pre], [otherRelease = "", otherPre]] = [partsOf(version), partsOf(other)];
  const compare = (a: string, b: string): number => a.localeCompare(b, "en", { numeric: true });
  return (compare(release, otherRelease) || (pre && otherPre ? compare(pre, otherPre) : otherPre ? 1 : 0)) > 0;
}

function partsOf(version: string): string[] {
  return version.replace(/\+.*/, "").split(/-(.*)/);
}

/** `operands` make `install` put this file in `place`. */
export function judgeCopies(place: string, copies: Copy[], bundle: Bundle, operands: string): Finding[] {
  const install = `run: ${commandLine(bundle)} install ${operands}`;
  const findings = copies.map(({ via, version }): Finding => {
    if (version === null) {
      return { ok: false, text: `${place} lists ${via}, whose files are gone. To mend it, ${install}` };
    }
    const text = `Installed in ${place}: ${via}${version ? ` ${version}` : ""}.`;
    if (!version || version === bundle.version) return { ok: true, text };
    const flag = isNewer(version, bundle.version) ? " --downgrade" : "";
    return { text: `${text} To use this file's ${bundle.version} instead, ${install}${flag}` };
  });
  const twice = { ok: false, text: `${place} has ${copies.length} copies. Remove all but one.` };
  return copies.length > 1 ? [...findings, twice] : findings;
}
