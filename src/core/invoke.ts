// The one path of a tool call on every host: repair and check the arguments, run, and write the result.

import { parseArguments } from "../lib/arguments.ts";
import { PluginError, toPluginError } from "../lib/errors.ts";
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
    const parsed = parseArguments(tool.input, rawArguments ?? {});
    if (!parsed.ok) throw invalidArguments(parsed.faults);
    const result = await tool.run(parsed.value, call);
    return { text: JSON.stringify(result), failed: tool.isFailure?.(result) ?? false };
  } catch (error) {
    throw call.signal.aborted ? new PluginError("cancelled", "The call was cancelled.") : toPluginError(error);
  }
}

export function invalidArguments(faults: string[]): PluginError {
  const more = faults.length > MAX_FAULTS_SHOWN ? `; and ${faults.length - MAX_FAULTS_SHOWN} more` : "";
  const shown = faults.slice(0, MAX_FAULTS_SHOWN).join("; ");
  return new PluginError("invalid_arguments", `${shown}${more}. Correct this and call again.`);
}
