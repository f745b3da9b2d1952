// Other processes, by their id.

import process from "node:process";
import { hasCode } from "./files.ts";

export function isAlive(pid: number): boolean {
  try {
    // Signal 0 only asks whether the process is there.
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, "EPERM");
  }
}
