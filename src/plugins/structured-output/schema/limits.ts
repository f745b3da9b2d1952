// Limits on the size of schemas and answers, and on the time that checking may hold up the harness.
import process from "node:process";
import { type Context, createContext, runInContext } from "node:vm";
import type { PluginError } from "../../../lib/errors.ts";
import { decimalOf, MAX_VALUES } from "../../../lib/exact-json.ts";
import { hasCode } from "../../../lib/files.ts";
import { ExactNumber, isObject } from "../../../lib/json.ts";

export const MAX_SCHEMA_CHARACTERS = 1_000_000;
export const MAX_SCHEMA_DEPTH = 128;
export const MAX_ANSWER_CHARACTERS = 16_000_000;
export const MAX_ANSWER_DEPTH = 128;
export const MAX_FAULTS = 20;
const TIME_LIMIT_MS = 1500;
/** Added for each value in an answer, so that a huge one is not mistaken for a runaway. */
const TIME_PER_VALUE_MS = 0.02;

export type Measure = { values: number; excess?: "size" | "values" | "depth" | "kind" };

/** Counts the values in `root`, stopping at the first that is past a limit or is not JSON. Escapes count as one. */
export function measure(root: unknown, maxCharacters: number, maxDepth: number): Measure {
  let values = 0;
  let characters = 0;
  const visit = (value: unknown, depth: number): Measure["excess"] => {
    if (++values > MAX_VALUES) return "values";
    if (typeof value === "string") characters += value.length + 2;
    else if (value === null || typeof value === "boolean" || Number.isFinite(value)) characters += `${value}`.length;
    else if (value instanceof ExactNumber) {
      if (!isInRange(value)) return "kind";
      characters += value.text.length;
    } else if (typeof value !== "object") return "kind";
    else if (depth === maxDepth) return "depth";
    else {
      characters++;
      if (isObject(value)) { for (const key in value) characters += key.length + 3; }
      for (const child of Array.isArray(value) ? value : Object.values(value)) {
        characters++;
        const excess = visit(child, depth + 1);
        if (excess) return excess;
      }
    }
    return characters > maxCharacters ? "size" : undefined;
  };
  const excess = visit(root, 0);
  return { values, excess };
}

/** Beyond a double's range, hardly any reader of the answer could take it. */
function isInRange(number: ExactNumber): boolean {
  const double = Number(number);
  return Number.isFinite(double) && (double !== 0 || decimalOf(number.text).sign === 0);
}

export function timeLimitFor(values: number): number {
  return TIME_LIMIT_MS + values * TIME_PER_VALUE_MS;
}

let sandbox: Context | undefined;

/**
 * Runs `task` under vm's timeout, the only thing that can interrupt a regular expression on this thread. That goes by
 * the clock, so a task that was given less of the processor than its limit runs again, for longer.
 */
export function withinLimits<T>(milliseconds: number, task: () => T, overrun: () => PluginError): T {
  sandbox ??= createContext();
  for (let timeout = milliseconds * 1.1;;) {
    const before = process.cpuUsage();
    try {
      sandbox.task = task;
      return runInContext("task()", sandbox, { timeout: Math.ceil(timeout) });
    } catch (error) {
      if (!hasCode(error, "ERR_SCRIPT_EXECUTION_TIMEOUT")) throw error instanceof RangeError ? overrun() : error;
      const { user, system } = process.cpuUsage(before);
      const share = (user + system) / 1000 / milliseconds;
      if (share >= 1) throw overrun();
      timeout *= 1.25 / Math.max(share, 0.1);
    } finally {
      sandbox.task = undefined;
    }
  }
}
