// Asking the person who uses the harness.

import type { Language } from "../lib/language.ts";

export interface User {
  language: Language;
  approve(request: ApprovalRequest): Promise<Approval>;
  /** Present where `approve` can answer "edit". Both give undefined when the person backs out. */
  editor?: {
    choose(question: string, options: string[]): Promise<number | undefined>;
    rewrite(question: string, current: string): Promise<string | undefined>;
  };
}

export interface Room {
  columns: number;
  rows: number;
  /** The width of a field's options, where the text can be read only by scrolling those. */
  listColumns?: number;
}

/** The lines of an untrusted text, with a margin that keeps them from passing as the prompt's own. */
export function quoted(text: string): string[] {
  return text.split("\n").map((line) => `│ ${line}`);
}

export interface ApprovalRequest {
  question: string;
  /** One a line, the warnings among them. */
  facts: string[];
  /** Those of the facts that are warnings. */
  warnings?: string[];
  /** The same in two lines, for prompts that clip: the question with the destination and size, then any warnings. */
  brief: string[];
  /** Untrusted: shown as text, never as markup. */
  text: string;
  /** A file that holds `text`, for prompts that clip. */
  textFile: string;
  /** The call's own arguments show all that is being approved, for prompts that can show nothing else. */
  isInArguments: boolean;
}

/**
 * "declined" may be the harness's policy rather than a person; "unanswered" includes nobody being there; "unshowable"
 * means that the prompt could not have shown the whole text. Words in place of a choice are a refusal.
 * A prompt that fails throws.
 */
export type Approval = "send" | "deny" | "edit" | "declined" | "unanswered" | "unshowable" | { refusedWith: string };
