// The root package's `tripod` command: runs one command of every plugin, and ends with the next step for each.

import process from "node:process";
import { errorText, UsageError } from "../lib/errors.ts";
import { print, remark } from "../lib/print.ts";
import type { CommandLine } from "./main.ts";

const SUMMARIES: Record<string, string> = {
  install: "Put every plugin into a harness, or upgrade it there. --downgrade lets an older one replace a newer.",
  uninstall: "Take every plugin out of a harness. Settings and records are kept.",
  doctor: "Say what is set up, what is not, and each plugin's next step.",
};

const AFTER_ERROR = ["Correct the error above, then run this again."];

/** `entries` are the built files' default exports. */
export async function main(version: string, entries: { commandLine(): Promise<CommandLine> }[]): Promise<void> {
  const plugins = await Promise.all(entries.map((entry) => entry.commandLine()));
  const [name = "", ...args] = process.argv.slice(2);
  const isKnown = Object.hasOwn(SUMMARIES, name);
  if (name === "--version" || name === "-v") return await say(version);
  if ([name, ...args].some((word) => word === "--help" || word === "-h")) {
    return await say(isKnown ? `Usage: tripod ${usageOf(name, plugins)}\n\n${SUMMARIES[name]}` : helpOf(plugins));
  }
  if (!isKnown) return refuse(`Name one of these commands: ${Object.keys(SUMMARIES).join(", ")}.`);

  const steps = new Map<string, string[]>();
  for (const plugin of plugins) {
    // A flag that only some of them take is for those.
    const isOthers = (arg: string): boolean =>
      !plugin.usageOf(name).includes(`[${arg}]`) && usageOf(name, plugins).includes(`[${arg}]`);
    const { code, text, isError, nextSteps } = await plugin.run([name, ...args.filter((arg) => !isOthers(arg))]);
    if (code) process.exitCode = code;
    if (code === 2) return await remark(`${text}\n`);
    if (isError) await remark(`${plugin.title}: ${text}\n\n`);
    else await say(`${text}\n`);
    steps.set(plugin.title, isError ? AFTER_ERROR : await nextSteps?.() ?? []);
  }
  await say(closingOf(steps));
}

/** The other plugins still have their turn if this fails. */
async function say(text: string): Promise<void> {
  await print(`${text}\n`).catch((error) => {
    process.exitCode = 1;
    return remark(`${errorText(error)}\n`);
  });
}

function refuse(message: string): void {
  remark(`${errorText(new UsageError(message))} See --help.\n`);
  process.exitCode = 2;
}

/** What every plugin asks for alike is said once, and leaves room for a step of each one's own. */
function closingOf(steps: Map<string, string[]>): string {
  const lists = [...steps.values()].filter((list) => list !== AFTER_ERROR);
  const common = [...new Set(lists[0])].filter((step) => lists.every((list) => list.includes(step)));
  const own = [...steps].map(([title, list]) =>
    `  ${title}: ${list.find((step) => !common.includes(step)) ?? `Nothing${common.length > 0 ? " else" : ""} to do.`}`
  );
  return [["Next:", ...common].join(" "), ...own].join("\n");
}

/** That of the plugin which takes the most. */
function usageOf(name: string, plugins: CommandLine[]): string {
  return plugins.map((plugin) => plugin.usageOf(name)).reduce((a, b) => b.length > a.length ? b : a);
}

function helpOf(plugins: CommandLine[]): string {
  return [
    `Tripod: ${plugins.map(({ title }) => title).join(", ")}.`,
    "",
    "Usage: tripod <command>",
    "",
    ...Object.entries(SUMMARIES).map(([name, summary]) => `  ${usageOf(name, plugins)}\n      ${summary}`),
    "  --help, --version",
    "",
    `Each plugin has more commands, such as config: ${plugins.map(({ name }) => name).join(", ")}.`,
    "Exit code: 0 for success, 1 if any plugin fails, 2 for wrong usage.",
  ].join("\n");
}
