// Time for measuring, which no change of the system's clock moves.

import process from "node:process";

/** In milliseconds. Not `performance.now`, whose first use loads nine of Node's modules. */
export function now(): number {
  return process.uptime() * 1000;
}
