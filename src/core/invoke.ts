// The one path of a tool call on every host: repair and check the arguments, run, and write the result.

import { parseArguments } from "../lib/arguments.ts";
import { PluginError, toPluginError } from "../lib/errors.ts";
import { roundNumbers, stringifyExact, tryParseExact } from "../lib/exact-json.ts";
import { isObject, unfence } from "../lib/json.ts";
import type { Call } from "./host.ts";
import type { Tool } from "./tool.ts";

/** The most that an adapter reads as one call. */
export const MAX_MESSAGE_BYTES = 32 * 1024 * 1024;
const MAX_FAULTS_SHOWN = 80;

export interface Outcome {
  /** The result as compact JSON. */
  text: string;
  failed: boolean;
}

/** Throws only `PluginError`. */
export async function invoke(tool: Tool, rawArguments: unknown, call: Call): Promise<Outcome> {
  try {
    call.signal.throwIfAborted();
    const result = await tool.run(inputOf(tool, rawArguments ?? {}, call), call);
    return { text: stringifyExact(result), failed: tool.isFailure?.(result) ?? false };
  } catch (error) {
    throw call.signal.aborted ? new PluginError("cancelled", "The call was cancelled.") : toPluginError(error);
  }
}

function inputOf(tool: Tool, raw: unknown, call: Call): unknown {
  // A tool that takes anything says itself what is wrong.
  if (tool.input.type === "unknown") return raw;
  try {
    const sent = typeof raw === "string" ? tryParseExact(unfence(raw)) ?? raw : raw;
    const parsed = parseArguments(tool.input, isObject(sent) ? withPlainNumbers(sent, tool.keepsDigits) : sent);
    if (parsed.ok) return parsed.value;
    throw invalidArguments(parsed.faults);
  } catch (error) {
    tool.onRefused?.(toPluginError(error), call);
    throw error;
  }
}

function withPlainNumbers(sent: object, except: string[] = []): object {
  return Object.fromEntries(
    Object.entries(sent).map(([key, value]) => [key, except.includes(key.trim()) ? value : roundNumbers(value)]),
  );
}

export function invalidArguments(faults: string[]): PluginError {
  const more = faults.length > MAX_FAULTS_SHOWN ? `; and ${faults.length - MAX_FAULTS_SHOWN} more` : "";
  const shown = faults.slice(0, MAX_FAULTS_SHOWN).join("; ");
  return new PluginError("invalid_arguments", `${shown}${more}. Correct this and call again.`);
}
