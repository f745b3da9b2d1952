// The runtimes at hand, each as the command that runs a file.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import process from "node:process";
import { DSH_NODE } from "./hosts.ts";
import { ROOT } from "../../.ci/setup.mjs";

// The npm package's launcher is a Node script, whose start-up would count as Deno's.
const launcher = join(ROOT, "node_modules/deno/bin.cjs");
export const DENO = execFileSync(process.execPath, [launcher, "eval", "console.log(Deno.execPath())"]).toString()
  .trim();

const versionOf = (command) => /\d+\.\d+/.exec(execFileSync(command, ["--version"]))[0];

export const RUNTIMES = {
  [`Node ${versionOf(process.execPath)}`]: [process.execPath],
  [`Node ${versionOf(DSH_NODE)}`]: [DSH_NODE],
  [`Deno ${versionOf(DENO)}`]: [DENO, "run", "-A"],
};
