// Hooks into the turns of a conversation. The plugin owns all wording; a harness only delivers it.
// They run for the main agent alone, and one that throws ends the turn with its error.

import type { Json, JsonObject } from "../lib/json.ts";
import type { Language, Text } from "../lib/language.ts";
import type { Call, Host } from "./host.ts";
import type { Tool } from "./tool.ts";

type Awaitable<Value> = Value | Promise<Value>;

export interface TurnHooks<Settings = unknown> {
  /** For harnesses with agent presets. Without it, the hooks apply to all. */
  appliesToPreset?(host: Host<Settings>, preset: string | undefined): boolean;
  /** The toggle without which the hooks do nothing, so that nobody is asked to allow them while it is off. */
  enabledBy?: string;
  /** How long a hook takes at most, if a turn may as well go on without it. */
  maxWaitMs?: number;
  command?: ChatCommand<Settings>;
  /** Before the model sees the user's prompt. The instruction goes to the model beside it, the notice to the user. */
  start?(prompt: string, call: Call<Settings>): Awaitable<{ instruction?: string; notice?: Text }>;
  /** The model wants to stop. `message` is its last, where the harness tells. */
  end?(message: string | undefined, call: Call<Settings>): Awaitable<{ retry: string } | Outcome | undefined>;
  /**
   * Whether `end` would retry or fail on this message. It changes nothing, so a harness can ask before it knows that
   * the model has stopped. Without it, such a harness calls `end` after the turn, too late for a headless run.
   */
  objectsTo?(message: string, call: Call<Settings>): boolean;
  answer?: AnswerHooks<Settings>;
  /** For a script, as an MCP server starts, since its hooks may never run. What it throws is told too. */
  startNotice?(host: Host<Settings>, workspace: string | undefined): Text | undefined;
  /** For a script, as a server stops whose hooks have not run. */
  unheardNotice?(host: Host<Settings>, workspace: string | undefined): Text | undefined;
}

/** A turn is decided: it has its answer, or it has failed for this reason. */
export type Outcome = { done: Json } | { fail: string; forUser?: Text };

/** What the user types into the conversation, such as `/name text`. */
export interface ChatCommand<Settings = unknown> {
  name: string;
  description: Text;
  hint: string;
  /** Stands in for the command where a command can only be text for the model. */
  prompt: string;
  /** Returns the reply. Whenever it succeeds it saves the conversation's state, unless it only reads. */
  run(text: string, call: Call<Settings>): Awaitable<Text | string>;
  onlyReads?(text: string): boolean;
  /** What is in force in the conversation, for a harness that can keep it in view. */
  effect?(call: Call<Settings>): CommandEffect | undefined;
}

export interface CommandEffect {
  title: Text;
  /** One line, to tell it from another. */
  summary: string;
  text: string;
  /** The command's argument that ends it, if one can. */
  clearWith?: string;
}

/** For a plugin whose tool ends the turn, in a harness that can give each conversation its own tools. */
export interface AnswerHooks<Settings = unknown> {
  /** The name of the plugin's tool that `tool` replaces there. */
  replaces: string;
  /** Undefined while this conversation needs none. Asked again after each command. */
  tool(call: Call<Settings>): AnswerTool<Settings> | undefined;
  /** Undefined while the turn is open. */
  outcome(call: Call<Settings>): Outcome | undefined;
}

export interface AnswerTool<Settings = unknown> extends Tool<Settings> {
  /** A JSON Schema for the model to read. `run` does the checking. */
  parameters: JsonObject;
  /** Set when `parameters` is not for objects: the one argument that holds the value. */
  wrapper?: string;
  /** In place of `description`, where the harness cannot show all of `parameters`. */
  descriptionWithSchema: string;
}

export function replyIn(language: Language, reply: Text | string): string {
  return typeof reply === "string" ? reply : reply[language];
}
