// `call <tool> [json]`

import process from "node:process";
import { invoke, MAX_MESSAGE_BYTES } from "../core/invoke.ts";
import { isObject } from "../lib/json.ts";
import { workingDirectory } from "./workspace.ts";
import { readStdin } from "../lib/stdin.ts";
import { type Invocation, type Output, usageError } from "../core/command.ts";

export async function call({ plugin, bundle, host, operands: [name, json] }: Invocation): Promise<Output> {
  const tool = plugin.tools.find((tool) => tool.name === name);
  if (!tool) throw usageError(`Name one of these tools: ${plugin.tools.map(({ name }) => name).join(", ")}.`);
  const properties = bundle.schemas[tool.name]?.full.properties;
  const takesArguments = isObject(properties) && Object.keys(properties).length > 0;
  const text = json ?? (takesArguments && !process.stdin.isTTY ? await readStdin(MAX_MESSAGE_BYTES) : "");

  const interrupted = new AbortController();
  process.once("SIGINT", () => interrupted.abort());
  const workspace = workingDirectory(bundle);
  plugin.finalAnswer?.prepare(host, workspace);
  const conversation = { id: `command line in ${workspace}`, named: false };
  return await invoke(tool, text.trim() || {}, { ...host, signal: interrupted.signal, conversation, workspace });
}
