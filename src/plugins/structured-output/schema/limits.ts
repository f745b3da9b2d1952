// Limits on the size of schemas and answers, and on the time that checking may hold up the harness.
import { type Context, createContext, runInContext } from "node:vm";
import type { PluginError } from "../../../lib/errors.ts";
import { hasCode } from "../../../lib/files.ts";
import { isObject } from "../../../lib/json.ts";

export const MAX_SCHEMA_CHARACTERS = 1_000_000;
export const MAX_SCHEMA_DEPTH = 128;
export const MAX_ANSWER_CHARACTERS = 16_000_000;
export const MAX_ANSWER_DEPTH = 128;
export const MAX_FAULTS = 20;
export const TIME_LIMIT_MS = 1500;
/** Added for each value in an answer, so that a huge one is not mistaken for a runaway. */
export const TIME_PER_VALUE_MS = 0.005;

export type Measure = { values: number; excess?: "size" | "depth" | "kind" };

/** Counts the values in `root`, stopping at the first that is past a limit or is not JSON. Escapes count as one. */
export function measure(root: unknown, maxCharacters: number, maxDepth: number): Measure {
  let values = 0;
  let characters = 0;
  const visit = (value: unknown, depth: number): Measure["excess"] => {
    values++;
    if (typeof value === "string") characters += value.length + 2;
    else if (value === null || typeof value === "boolean" || Number.isFinite(value)) characters += `${value}`.length;
    else if (typeof value !== "object") return "kind";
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

/** Judges text before it is parsed, since parsing millions of open brackets takes a second and much memory. */
export function excessInText(text: string, maxCharacters: number, maxDepth: number): "size" | "depth" | undefined {
  if (text.length > maxCharacters) return "size";
  let [depth, inString] = [0, false];
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (character === "\\") index++;
    else if (character === '"') inString = !inString;
    else if (inString) continue;
    else if (character === "]" || character === "}") depth--;
    else if ((character === "[" || character === "{") && ++depth > maxDepth) return "depth";
  }
}

let sandbox: Context | undefined;

/** Runs `task` under vm's timeout, the only thing that can interrupt a regular expression on this thread. */
export function withinLimits<T>(milliseconds: number, task: () => T, overrun: () => PluginError): T {
  sandbox ??= createContext();
  sandbox.task = task;
  try {
    return runInContext("task()", sandbox, { timeout: Math.ceil(milliseconds) });
  } catch (error) {
    const timedOut = hasCode(error, "ERR_SCRIPT_EXECUTION_TIMEOUT");
    throw timedOut || error instanceof RangeError ? overrun() : error;
  } finally {
    sandbox.task = undefined;
  }
}
