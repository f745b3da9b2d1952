// What `doctor` says of the copies that a harness holds, and how it reads a harness's files.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Bundle } from "./bundle.ts";
import { commandLine } from "../cli/host.ts";

/** A `Finding`, or without `ok`, something to know that is no fault. */
export interface Remark {
  ok?: boolean;
  text: string;
}

export interface Copy {
  /** The package, plugin or drop-in that brings it. */
  via: string;
  /** Unknown for a drop-in; null when the harness's files for it are gone. */
  version?: string | null;
}

/** `operands` make `install` put this file in `place`. */
export function judgeCopies(place: string, copies: Copy[], bundle: Bundle, operands: string): Remark[] {
  const install = `run: ${commandLine(bundle)} install ${operands}`;
  const remarks = copies.map(({ via, version }): Remark => {
    if (version === null) {
      return { ok: false, text: `${place} lists ${via}, whose files are gone. To mend it, ${install}` };
    }
    const text = `Installed in ${place}: ${via}${version ? ` ${version}` : ""}.`;
    return !version || version === bundle.version
      ? { ok: true, text }
      : { text: `${text} To use this file's ${bundle.version} instead, ${install}` };
  });
  const twice = { ok: false, text: `${place} has ${copies.length} copies. Remove all but one.` };
  return copies.length > 1 ? [...remarks, twice] : remarks;
}

/** Empty when there is no such file. */
export function textAt(...parts: string[]): string {
  const path = join(...parts);
  return existsSync(path) ? readFileSync(path, "utf8") : "";
}

export function namesIn(...parts: string[]): string[] {
  const path = join(...parts);
  return existsSync(path) ? readdirSync(path).filter((name) => !name.startsWith(".")).sort() : [];
}
