// The workspace that Codex names. Its commands may run on another system, whose paths mean nothing here.

import process from "node:process";
import { fileURLToPath } from "node:url";

/** Takes a path or a file URL. Undefined unless it is an absolute path of this system. */
export function localWorkspace(location: unknown): string | undefined {
  if (typeof location !== "string") return undefined;
  try {
    const path = location.startsWith("file:") ? fileURLToPath(location) : location;
    const local = process.platform === "win32" ? /^([a-z]:[\\/]|[\\/]{2})/i : /^\/(?![a-z]:(\/|$))/i;
    return local.test(path) ? path : undefined;
  } catch {
    return undefined;
  }
}
