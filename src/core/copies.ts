// What `doctor` says of the copies that a harness holds.

import { commandLine } from "../lib/shell.ts";
import type { Bundle } from "./bundle.ts";
import type { Finding } from "./command.ts";

export interface Copy {
  /** The package, plugin or drop-in that brings it. */
  via: string;
  /** Unknown for a drop-in; null when the harness's files for it are gone. */
  version?: string | null;
}

/** `operands` make `install` put this file in `place`. */
export function judgeCopies(place: string, copies: Copy[], bundle: Bundle, operands: string): Finding[] {
  const install = `run: ${commandLine(bundle)} install ${operands}`;
  const findings = copies.map(({ via, version }): Finding => {
    if (version === null) {
      return { ok: false, text: `${place} lists ${via}, whose files are gone. To mend it, ${install}` };
    }
    const text = `Installed in ${place}: ${via}${version ? ` ${version}` : ""}.`;
    return !version || version === bundle.version
      ? { ok: true, text }
      : { text: `${text} To use this file's ${bundle.version} instead, ${install}` };
  });
  const twice = { ok: false, text: `${place} has ${copies.length} copies. Remove all but one.` };
  return copies.length > 1 ? [...findings, twice] : findings;
}
