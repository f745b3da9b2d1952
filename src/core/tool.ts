// What a plugin offers the model.

import type { GenericSchema } from "valibot";
import type { PluginError } from "../lib/errors.ts";
import type { CallReference } from "./call-views.ts";
import type { Fields, SettingsOf } from "./fields.ts";
import type { Call, Host } from "./host.ts";

export interface Tool<Settings = unknown, Input = unknown, Result extends object = object> {
  name: string;
  title: string;
  description: string;
  /** In place of `description`, where a server lists its tools and this gives one. */
  describe?(host: Host<Settings>, workspace: string | undefined): string | undefined;
  /** The arguments in which a number may come as an `ExactNumber`. A tool that takes anything gets them anywhere. */
  keepsDigits?: string[];
  input: GenericSchema<unknown, Input>;
  usesNetwork: boolean;
  run(input: Input, call: Call<Settings>): Result | Promise<Result>;
  /** Told of a call that never reached `run`, as its arguments were refused. */
  onRefused?(error: PluginError, call: Call<Settings>): void;
  /** What the plugin has kept of a call, for its card. */
  recall?(reference: CallReference, host: Host<Settings>): Promise<unknown>;
  /** For a tool that reports bad outcomes in its result, so that a script can still tell. */
  isFailure?(result: Result): boolean;
}

/** Infers the settings from the plugin's `fields`, and `run`'s input from the schema. */
export function defineTool<const F extends Fields, Input, Result extends object>(
  _fields: F,
  tool: Tool<SettingsOf<F>, Input, Result>,
): Tool<SettingsOf<F>> {
  return tool;
}
