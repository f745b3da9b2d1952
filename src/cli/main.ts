// The command line: picks the command, prints its output, and sets the exit code.

import process from "node:process";
import type { Bundle } from "../core/bundle.ts";
import type { Command, OptionValues, Output } from "../core/command.ts";
import type { Headless } from "../core/headless.ts";
import { packageName, type Plugin } from "../core/plugin.ts";
import { HARNESSES } from "../harnesses/index.ts";
import { errorTextForUser, InputError, toPluginError, UsageError } from "../lib/errors.ts";
import { systemLanguage } from "../lib/system-language.ts";
import { commandsOf } from "./commands.ts";
import { standaloneHost } from "./host.ts";

export async function main(plugin: Plugin, bundle: Bundle): Promise<void> {
  const code = await show(await execute(plugin, bundle, process.argv.slice(2)))
    .catch((error) => show(resultOf(error)));
  // Outright, once the text is out: a stalled socket must not keep the process alive.
  process.exit(code);
}

type Result = Output & { code: number; isError?: boolean };

/** One plugin's command line, for a program that runs several. It prints nothing. */
export interface CommandLine {
  name: string;
  title: string;
  usageOf(command: string): string;
  run(args: string[]): Promise<Result>;
}

export function commandLineOf(plugin: Plugin, bundle: Bundle): CommandLine {
  return {
    name: packageName(plugin),
    title: plugin.title.en,
    usageOf: (command) => usageOf(commandsOf(plugin).find(({ name }) => name === command)!),
    run: (args) => execute(plugin, bundle, args),
  };
}

async function execute(plugin: Plugin, bundle: Bundle, args: string[]): Promise<Result> {
  try {
    const output = await dispatch(plugin, bundle, args);
    return { ...output, code: output.failed ? 1 : 0 };
  } catch (error) {
    return resultOf(error);
  }
}

function resultOf(error: unknown): Result {
  const text = errorTextForUser(error, toPluginError(error).forUser ? systemLanguage() : "en");
  const code = error instanceof InputError ? 2 : 1;
  return { text: `${text}${error instanceof UsageError ? " See --help." : ""}`, code, isError: true };
}

/** Gives the exit code. */
async function show({ text, closing, code, isError }: Result): Promise<number> {
  const { print, remark } = await import("../lib/print.ts");
  const whole = closing ? `${text}\n${closing}\n` : text && `${text}\n`;
  if (isError) await remark(whole);
  // With no text, this only waits for what was written before, whose failure its writer has dealt with.
  else await print(whole).catch((error) => whole && Promise.reject(error));
  return code;
}

async function dispatch(plugin: Plugin, bundle: Bundle, [name, ...rest]: string[]): Promise<Output> {
  const commands = commandsOf(plugin);
  if (name === "--version" || name === "-v") return { text: bundle.version };
  const command = commands.find((command) => command.name === name);
  // What follows `--` may be another program's.
  const own = [name, ...rest.slice(0, rest.includes("--") ? rest.indexOf("--") : undefined)];
  if (own.some((word) => word === "--help" || word === "-h")) {
    return { text: command ? commandHelp(plugin, command) : helpText(plugin, bundle, commands) };
  }
  if (!command) throw new UsageError(`Name one of these commands: ${commands.map(({ name }) => name).join(", ")}.`);

  const { positionals: operands, values: options } = parse(command, rest);
  const least = command.operands.filter((operand) => /^(-- )?</.test(operand)).length;
  const most = command.operands.at(-1)?.includes("…") ? Infinity : command.operands.length;
  if (operands.length < least || operands.length > most) throw new UsageError(`Usage: ${usageOf(command)}.`);
  const host = standaloneHost(plugin, bundle);
  async function allDataDirs(): Promise<string[]> {
    return [host.dataDir(), ...(await Promise.all(HARNESSES.map(({ dataDirs }) => dataDirs?.(plugin) ?? []))).flat()];
  }
  const headless = (): Promise<Headless[]> =>
    Promise.all(HARNESSES.flatMap((one) => one.headless?.(plugin, bundle) ?? []));
  return await command.run({ bundle, host, operands, options, allDataDirs, headless });
}

function parse(
  command: Command,
  args: string[],
): { positionals: string[]; values: OptionValues } {
  // Loading the parser costs a millisecond of start-up.
  if (!args.some((arg) => arg.startsWith("-"))) return { positionals: args, values: {} };
  const options = Object.entries(command.options ?? {}).map((
    [name, value],
  ) => [name, { type: value ? "string" : "boolean", multiple: value.endsWith("…") }]);
  try {
    const { parseArgs } = process.getBuiltinModule("node:util");
    return parseArgs({ args, options: Object.fromEntries(options), allowPositionals: true }) as ReturnType<
      typeof parse
    >;
  } catch {
    // Not the parser's own message, which quotes the argument and so perhaps a key.
    throw new UsageError(`Usage: ${usageOf(command)}.`);
  }
}

function usageOf({ name, operands, options = {} }: Command): string {
  const flags = Object.entries(options).map(([flag, value]) => `[--${flag}${value && ` ${value}`}]`);
  // Options cannot follow `--`.
  const end = operands.at(-1)?.startsWith("-- ") ? -1 : operands.length;
  return [name, ...operands.slice(0, end), ...flags, ...operands.slice(end)].join(" ");
}

function commandHelp(plugin: Plugin, command: Command): string {
  return [`Usage: node ${plugin.id}.mjs ${usageOf(command)}`, command.summary, command.details ?? []].flat().join(
    "\n\n",
  );
}

function helpText(plugin: Plugin, bundle: Bundle, commands: Command[]): string {
  return [
    `${plugin.title.en} ${bundle.version}. ${plugin.description.en}`,
    "",
    `Usage: node ${plugin.id}.mjs <command>`,
    "",
    ...commands.map((command) => `  ${usageOf(command)}\n      ${command.summary}`),
    "  --help, --version",
    "",
    `Tools: ${plugin.tools.map(({ name }) => name).join(", ")}`,
    "Exit code: 0 for success, 1 for a failure, 2 for wrong usage.",
  ].join("\n");
}
