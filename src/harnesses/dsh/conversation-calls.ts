// What the cards in a conversation can ask of the running plugin, and how they tell its questions from any other.

import type { CallReference } from "../../core/call-views.ts";
import type { CommandEffect } from "../../core/turns.ts";
import type { Language, Text } from "../../lib/language.ts";

export interface ConversationMethods {
  /** DSH's server knows the page's language only once the user has saved one. */
  pageLanguage(language: Language): void;
  recall(input: CallReference & { tool: string }): Promise<unknown>;
  /** A person's wording for each of these texts that the model was told. */
  wordings(told: string[]): (Text | null)[];
  /** Undefined while DSH has not loaded the conversation. */
  commandStatus(sessionId: string): CommandStatus | undefined;
}

export interface CommandStatus {
  effect?: CommandEffect;
  /** Why the effect cannot be told. */
  problem?: Text;
  /** The last run in a conversation that has had no turn, where DSH shows none. */
  unseen?: CommandRun;
}

export interface CommandRun {
  args?: string | null;
  outcome?: { kind?: string; text?: string } | null;
}

export const QUESTION_IDS = { approve: "tripod-approve", choose: "tripod-choose", rewrite: "tripod-rewrite" } as const;

/** Starts each line of an approval's facts that is a warning. */
export const WARNING_MARK = "⚠ ";
