// The shape of one command line verb.

import { PluginError } from "../lib/errors.ts";
import type { Host, Plugin } from "./types.ts";
import type { Bundle } from "./bundle.ts";

export interface Verb {
  name: string;
  /** Angle brackets are required, square ones optional. */
  operands: string[];
  /** Each option's name, and its value's placeholder or "" for a flag. */
  options?: Record<string, string>;
  summary: string;
  run(invocation: Invocation): Promise<Output>;
}

export interface Invocation {
  plugin: Plugin;
  bundle: Bundle;
  host: Host;
  operands: string[];
  options: Record<string, string | boolean | undefined>;
}

export interface Output {
  text: string;
  failed?: boolean;
}

export function usageError(message: string): PluginError {
  return new PluginError("usage", `${message} See --help.`);
}
