// The command line: picks the verb, prints its output, and sets the exit code.

import process from "node:process";
import { errorText, PluginError } from "../lib/errors.ts";
import type { Plugin } from "../core/types.ts";
import type { Bundle } from "../core/bundle.ts";
import { createHost } from "./host.ts";
import { type Output, usageError, type Verb } from "../core/command.ts";
import { verbsOf } from "./commands.ts";

export async function main(plugin: Plugin, bundle: Bundle): Promise<void> {
  // A reader that has gone, such as `head`, is no fault.
  process.stdout.on("error", () => {});
  try {
    const { text, failed } = await dispatch(plugin, bundle, process.argv.slice(2));
    finish(process.stdout, text, failed ? 1 : 0);
  } catch (error) {
    finish(process.stderr, errorText(error), error instanceof PluginError && error.code === "usage" ? 2 : 1);
  }
}

/** Exits outright once the text is out: a stalled socket must not keep the process alive. */
function finish(stream: NodeJS.WriteStream, text: string, code: number): void {
  stream.write(text && `${text}\n`, () => process.exit(code));
}

async function dispatch(plugin: Plugin, bundle: Bundle, [name, ...rest]: string[]): Promise<Output> {
  const verbs = verbsOf(plugin);
  if (name === "--version" || name === "-v") return { text: bundle.version };
  if ([name, ...rest].some((word) => word === "--help" || word === "-h")) {
    return { text: helpText(plugin, bundle, verbs) };
  }
  const verb = verbs.find((verb) => verb.name === name);
  if (!verb) throw usageError(`Name one of these commands: ${verbs.map(({ name }) => name).join(", ")}.`);

  const { positionals: operands, values: options } = parse(verb, rest);
  const least = verb.operands.filter((operand) => operand.startsWith("<")).length;
  if (operands.length < least || operands.length > verb.operands.length) throw usageError(`Usage: ${usageOf(verb)}.`);
  return await verb.run({ plugin, bundle, host: createHost(plugin, bundle), operands, options });
}

function parse(
  verb: Verb,
  args: string[],
): { positionals: string[]; values: Record<string, string | boolean | undefined> } {
  // Loading the parser costs a millisecond of start-up.
  if (!args.some((arg) => arg.startsWith("-"))) return { positionals: args, values: {} };
  const options = Object.entries(verb.options ?? {}).map((
    [name, value],
  ) => [name, { type: value ? "string" : "boolean" }]);
  try {
    const { parseArgs } = process.getBuiltinModule("node:util");
    return parseArgs({ args, options: Object.fromEntries(options), allowPositionals: true }) as ReturnType<
      typeof parse
    >;
  } catch {
    // Not the parser's own message, which quotes the argument and so perhaps a key.
    throw usageError(`Usage: ${usageOf(verb)}.`);
  }
}

function usageOf({ name, operands, options = {} }: Verb): string {
  const flags = Object.entries(options).map(([flag, value]) => `[--${flag}${value && ` ${value}`}]`);
  return [name, ...operands, ...flags].join(" ");
}

function helpText(plugin: Plugin, bundle: Bundle, verbs: Verb[]): string {
  return [
    `${plugin.title.en} ${bundle.version}. ${plugin.description.en}`,
    "",
    `Usage: node ${plugin.id}.mjs <command>`,
    "",
    ...verbs.map((verb) => `  ${usageOf(verb)}\n      ${verb.summary}`),
    "  --help, --version",
    "",
    `Tools: ${plugin.tools.map(({ name }) => name).join(", ")}`,
    "Exit code: 0 for success, 1 for a failure, 2 for wrong usage.",
  ].join("\n");
}
