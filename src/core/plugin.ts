// What a plugin declares, and the facts that every harness derives from the declaration.

import type { Text } from "../lib/language.ts";
import type { Command, Finding } from "./command.ts";
import { type Fields, secretsOf, type SettingsOf, variablesOf } from "./fields.ts";
import type { Host } from "./host.ts";
import type { Logins } from "./login.ts";
import type { SetupLine, Suspension } from "./setup-report.ts";
import type { Tool } from "./tool.ts";
import type { TurnHooks } from "./turns.ts";

export interface Plugin<Settings = unknown> {
  id: string;
  title: Text;
  description: Text;
  /** An SVG path on a grid of 24, drawn as a line. */
  icon?: string;
  fields: Fields;
  /** The variables that the plugin reads besides those of its fields, for hosts that forward only what is named. */
  environment: string[];
  tools: Tool<Settings>[];
  skill?: Skill;
  /** A few lines for the system prompt. Throwing, as when the plugin is not set up, leaves them out. */
  guidance?(host: Host<Settings>): string | Promise<string | undefined>;
  turns?: TurnHooks<Settings>;
  commands?: Command<Settings>[];
  /** Runs once, as the harness starts. Not every harness knows the workspace by then. */
  onStartup?(host: Host<Settings>, workspace: string | undefined): void;
  /** Told when the user chooses a setting, even if its value stays the same. */
  onSettingChosen?(key: string, host: Host<Settings>): void;
  /** What a form says is in force, and what is missing. It sends nothing. What it throws is shown as a fault. */
  describeSetup?(host: Host<Settings>): SetupLine[] | Promise<SetupLine[]>;
  /** Also asked of settings that are not saved yet, so it reads no key and writes nothing. */
  suspension?(host: Host<Settings>): Promise<Suspension | undefined>;
  /** What `doctor` says of this plugin's own set-up. Local checks only. */
  diagnose?(host: Host<Settings>): Promise<Finding[]>;
  /** Sends one tiny request that holds nothing of the user's. Says what answered, or throws the cause. */
  checkOnline?(host: Host<Settings>, signal: AbortSignal): Promise<string>;
  /** Not declared: `withLogins` adds them, for every host to lend. */
  logins?: Logins;
}

export interface Skill {
  name: string;
  description: string;
  content: string;
  /** In place of `content`, for a harness that lends no catalog, shares no results and may name no workspace. */
  unaidedContent?: string;
}

export function definePlugin<const F extends Fields>(plugin: Plugin<SettingsOf<F>> & { fields: F }): Plugin {
  return plugin;
}

/** The plugin's name in every harness, and that of its MCP server. */
export function packageName(plugin: Pick<Plugin, "id">): string {
  return `tripod-${plugin.id}`;
}

/** What every harness's manifest starts with. */
export function aboutOf(plugin: Plugin, version: string): Record<string, string> {
  return { name: packageName(plugin), version, description: plugin.description.en, license: "MIT" };
}

/** Every variable that the plugin itself reads. */
export function environmentOf(plugin: Plugin): string[] {
  const secrets = secretsOf(plugin.fields).flatMap(([, field]) => variablesOf(field));
  const standIns = Object.values(plugin.fields).flatMap(({ fromEnv }) => fromEnv?.name ?? []);
  return [...new Set([...secrets, ...standIns, ...plugin.environment])];
}

/** A plugin that is off or badly set up urges nothing; the cause is reported when a tool is called. */
export async function guidanceOf(plugin: Plugin, host: Host): Promise<string | undefined> {
  try {
    return await plugin.guidance?.(host);
  } catch {
    return undefined;
  }
}

/** The skill's place in a plugin's folder. */
export function skillFiles({ skill }: Plugin): Record<string, string> {
  return skill ? { [`skills/${skill.name}/SKILL.md`]: skillFile(skill) } : {};
}

/** A skill file without its front matter. */
export function skillBody(file: string): string {
  return file.trim().replace(/^---[^]*?\n---/, "").trim();
}

/** Whether its turn hooks do anything. Not with faulty settings, which are reported by themselves. */
export function usesTurns({ turns }: Plugin, host: Host): boolean {
  try {
    return !!turns && (!turns.enabledBy || !!(host.settings() as Record<string, unknown>)[turns.enabledBy]);
  } catch {
    return false;
  }
}

export function skillFile({ name, description, content }: Skill): string {
  return `---\nname: ${name}\ndescription: ${JSON.stringify(description)}\n---\n\n${content}`;
}
