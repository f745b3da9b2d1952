// `call <tool> [json]`

import process from "node:process";
import type { Invocation, Output } from "../core/command.ts";
import { invoke, MAX_MESSAGE_BYTES } from "../core/invoke.ts";
import type { Plugin } from "../core/plugin.ts";
import { UsageError } from "../lib/errors.ts";
import { isObject } from "../lib/json.ts";
import { withStopSignal } from "../lib/signals.ts";
import { readStdin } from "../lib/stdin.ts";
import { workingDirectory } from "./working-directory.ts";

export async function call(plugin: Plugin, { bundle, host, operands: [name, json] }: Invocation): Promise<Output> {
  const tool = plugin.tools.find((tool) => tool.name === name);
  if (!tool) throw new UsageError(`Name one of these tools: ${plugin.tools.map(({ name }) => name).join(", ")}.`);
  const properties = bundle.schemas[tool.name]?.properties;
  const takesArguments = isObject(properties) && Object.keys(properties).length > 0;
  const text = json ?? (takesArguments && !process.stdin.isTTY ? await readStdin(MAX_MESSAGE_BYTES) : "");

  const workspace = workingDirectory(bundle);
  plugin.onStartup?.(host, workspace);
  const conversation = { id: `command line in ${workspace}`, named: false };
  return await withStopSignal((signal) =>
    invoke(tool, text.trim() || {}, { ...host, signal, conversation, workspace })
  );
}
