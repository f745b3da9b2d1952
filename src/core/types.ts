// The whole contract between a plugin and a harness: what a plugin declares, and what a host lends it.
// A plugin never asks which harness it is in; it asks whether a capability is there.

import type { GenericSchema } from "valibot";
import type { Json, JsonObject } from "../lib/json.ts";
import type { Fields, Language, Text } from "./fields.ts";

// What a plugin declares

export interface Plugin<Settings = unknown> {
  id: string;
  title: Text;
  description: Text;
  /** An SVG path on a grid of 24, drawn as a line. */
  icon?: string;
  fields: Fields;
  /** The variables that the plugin reads besides its secrets, for hosts that forward only what is named. */
  environment: string[];
  tools: Tool<Settings>[];
  skill?: Skill;
  /** A few lines for the system prompt. Throwing, as when the plugin is not set up, leaves them out. */
  guidance?(host: Host<Settings>): string;
  finalAnswer?: FinalAnswerRule<Settings>;
  subcommands?: Subcommand<Settings>[];
  /** Told when the user chooses a setting, even if its value stays the same. */
  onChosen?(key: string, host: Host<Settings>): void;
  /** What `doctor` says of this plugin's own set-up. Local checks only. */
  diagnose?(host: Host<Settings>): Promise<Finding[]>;
}

export interface Tool<Settings = unknown, Input = unknown, Result extends object = object> {
  name: string;
  title: string;
  description: string;
  input: GenericSchema<unknown, Input>;
  usesNetwork: boolean;
  run(input: Input, call: Call<Settings>): Result | Promise<Result>;
  /** For a tool that reports bad outcomes in its result, so that a script can still tell. */
  isFailure?(result: Result): boolean;
}

export interface Skill {
  name: string;
  description: string;
  content: string;
  /** In place of `content`, for a harness that lends no catalog, shares no results and may name no workspace. */
  unaidedContent?: string;
}

/** A command line verb of the plugin's own. */
export interface Subcommand<Settings = unknown> {
  name: string;
  /** Such as `<schema> [id]`: angle brackets are required, square ones optional. */
  operands: string[];
  summary: string;
  /** Returns what to print. `dataDirs` gives this plugin's data folders in every harness. */
  run(operands: string[], host: Host<Settings>, dataDirs: () => string[]): string | Promise<string>;
}

export interface Finding {
  ok: boolean;
  /** When not ok, includes the next step. */
  text: string;
}

/** Holds each turn of a conversation to an answer given through one tool. */
export interface FinalAnswerRule<Settings = unknown> {
  tool: string;
  /** `prompt` stands in for the command where a command can only be text for the model. */
  command: { name: string; description: Text; hint: string; prompt: string };
  /** Runs once, as the harness starts. */
  prepare(host: Host<Settings>, workspace: string | undefined): void;
  appliesTo(host: Host<Settings>, preset: string | undefined): boolean;
  referee(host: Host<Settings>, conversation: Conversation): Referee;
}

/** Judges one conversation. Its methods throw `PluginError`. */
export interface Referee {
  /** Runs the user's command and returns the reply. Saves the state whenever it succeeds. */
  command(input: string): string;
  /** The schema that the answer must fit, if any. */
  schema(): JsonObject | undefined;
  startTurn(): void;
  /** Takes an answer, with any schema that the model offers for it, and returns the tool's result. */
  submit(answer: unknown, offered?: unknown): object;
  /** Whether this turn is decided already. */
  outcome(): { accepted: JsonObject } | { failure: string } | undefined;
  /** The model wants to stop. Returns a reminder when it must go on; `outcome` has the rest. */
  reviewStop(finalMessage?: string): string | undefined;
}

// What a host lends

export interface Host<Settings = unknown> {
  /** Read afresh each time. Throws when a value is invalid. */
  settings(): Settings;
  secret(variable: string): Promise<Secret | undefined>;
  /** A variable of the launch environment; never one from the workspace's `.env`. */
  env(name: string): string | undefined;
  /** The plugin's own folder, which may not exist yet. */
  dataDir(): string;
  /** How the user changes a setting here, as a clause: "run …", "set … in …". */
  howToSet(key: string, value?: string): string;
  /** The settings are edited as a file, so the plugin never hears of a choice. */
  hasOnlyFileSettings?: boolean;
  models?: ModelServices;
}

export interface Secret {
  value: string;
  source: string;
}

/** The host during one tool call. */
export interface Call<Settings = unknown> extends Host<Settings> {
  signal: AbortSignal;
  /** `named` is false where the id is only the adapter's stand-in for a conversation. */
  conversation: { id: string; named: boolean };
  /** The harness's own id, which stays the same when it repeats the call. */
  callId?: string;
  workspace?: string;
  /** Why the harness forbids anything that needs approval right now, if it does. */
  veto?(): string | undefined;
  catalog?(kinds: readonly CatalogKind[]): Promise<CatalogEntry[]>;
  person?: Person;
  reader?: Reader;
  referee?: Referee;
}

export interface Conversation {
  /** Where the conversation began. */
  workspace?: string;
  /** Where it works now, in a harness that lets it move. */
  currentFolder?(): string | undefined;
  /** What the last command saved. It survives restarts and forks. */
  load(): Json | undefined;
  save(state: Json): void;
  /** How the user gets turns supervised, where that takes a step. */
  howToSupervise?: string;
}

export type CatalogKind = "tool" | "skill" | "agent";

export interface CatalogEntry {
  kind: CatalogKind;
  name: string;
  description: string;
  body?(): Promise<string | undefined>;
}

/** Reads through the harness, under its permissions. */
export interface Reader {
  /** Lines `first` to `last`, clamped to the file. May stop early once past `maxBytes`. */
  file(path: string, first: number, last: number, maxBytes: number): Promise<Excerpt>;
  toolResult(callId: string): string | undefined;
}

export interface Excerpt {
  firstLine: number;
  lines: string[];
}

export interface Person {
  language: Language;
  approve(request: ApprovalRequest): Promise<Approval>;
  /** Present where `approve` can answer "edit". Both give undefined when the person backs out. */
  editor?: {
    choose(question: string, options: string[]): Promise<number | undefined>;
    rewrite(question: string, current: string): Promise<string | undefined>;
  };
}

export interface ApprovalRequest {
  question: string;
  facts: string[];
  /** Untrusted: shown as text, never as markup. */
  text: string;
  /** A file that holds `text`, for prompts that clip. */
  savedAt: string;
  /** The call's own arguments show all that is being approved, for prompts that can show nothing else. */
  isInArguments: boolean;
}

/**
 * "declined" may be the harness's policy rather than a person; "unanswered" includes nobody being there; "unshowable"
 * means that the prompt could not have shown the whole text. A prompt that fails throws.
 */
export type Approval = "send" | "deny" | "edit" | "declined" | "unanswered" | "unshowable";

/** The model services that the user has set up in the harness. */
export interface ModelServices {
  /** Undefined when the harness has no such service. */
  open(service: string): ModelService | undefined;
}

export interface ModelService {
  /** Where requests go, as far as it is known. Holds no credentials. */
  endpoint: string;
  /** Sends once, with no tools and no history. Throws when the service fails. */
  stream(request: ModelRequest, signal: AbortSignal): AsyncIterable<ModelEvent>;
}

export interface ModelRequest {
  model: string;
  system: string;
  prompt: string;
  maxTokens?: number;
  effort?: string;
  /** Think as little as the service allows, so that a small budget reaches the reply. */
  brief?: boolean;
}

export type ModelEvent =
  | { type: "text"; text: string }
  | { type: "usage"; usage: Usage }
  | { type: "end"; cutShort: boolean };

export interface Usage {
  input_tokens?: number;
  output_tokens?: number;
}
