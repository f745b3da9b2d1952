// Drives a harness's command line for one task. It adds no permission or trust, and changes no configuration.

import { basename } from "node:path";
import type { Launch } from "../lib/foreground.ts";
import type { Json, JsonObject } from "../lib/json.ts";

export interface Headless {
  /** How its command starts, for a list of those that are known. */
  usage: string;
  /** Takes a `programName`. */
  matches(name: string): boolean;
  /** Throws a `UsageError` for a command that it cannot drive, before it starts anything. */
  run(task: HeadlessTask): Promise<void>;
}

/**
 * A harness that can resume a conversation from outside sends `instruction`, and passes each reply to `review`.
 * One that can load the built file for one run calls `embed`, and leaves both to the plugin inside.
 */
export interface HeadlessTask {
  /** What the user gave after the program's name. */
  args: string[];
  /** A private folder, removed after the run. */
  folder: string;
  /** Runs the user's program. Throws unless it succeeds. */
  launch(args: string[], options?: Launch): Promise<void>;
  /** For the model, beside the user's prompt. */
  instruction: string;
  /** Returns the next prompt, or undefined when the task is over. */
  review(reply: Reply): string | undefined;
  /** What the embedded plugin needs. */
  embed(): { settings: JsonObject; env: Record<string, string> };
}

/** What the main agent did in one turn. */
export interface Reply {
  /** Its calls of the plugin's own tools, in order. */
  calls: { name: string; args: Json | undefined; roundsNumbers?: boolean }[];
  /** The message with which it ended, if it did. */
  message?: string;
}

export function programName(program: string): string {
  return basename(program).replace(/\.(exe|cmd|bat)$/i, "");
}
