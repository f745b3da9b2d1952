// Structured Output's `run`, around a real harness.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import * as assert from "uvu/assert";
import { builtFile, until } from "./sandbox.ts";

const SCHEMA = "type: array\nitems: {type: integer, minimum: 2, format: int64}\n";

function argumentsFor(box, command) {
  box.write("list.yaml", SCHEMA);
  box.write("out.json", "earlier");
  return ["run", "list.yaml", "--output", "out.json", "--", ...command];
}

function outputIn(box) {
  const path = join(box.workspace, "out.json");
  return existsSync(path) ? readFileSync(path, "utf8") : undefined;
}

/** Holds `command` to a list of integers from 2. */
export async function runHeld(box, command, options) {
  const { code, stdout, stderr } = await box.cli("structured-output", argumentsFor(box, command), options);
  return { stderr, result: { code, stdout, file: outputIn(box) } };
}

export const answered = (json) => ({ code: 0, stdout: `${json}\n`, file: `${json}\n` });
export const FAILED = { code: 1, stdout: "", file: undefined };

export async function assertStopsOnSignal(box, model, command) {
  const before = model.requests.length;
  model.script.splice(0, Infinity, { text: "[2]", breakOff: "stall" });
  const { child, exited } = box.start(process.execPath, [
    builtFile("structured-output"),
    ...argumentsFor(box, command),
  ]);
  child.stdin.end();
  await until(() => model.requests.length > before);
  child.kill("SIGTERM");
  const { code, stdout } = await exited;
  assert.equal({ code, stdout, file: outputIn(box) }, FAILED);
  await until(() => model.requests.at(-1).closed);
}
