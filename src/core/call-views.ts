// What a card may show of a call besides its result: its progress, what the plugin kept of it, and why it failed.

import type { Text } from "../lib/language.ts";
import type { MarkdownNode } from "../lib/markdown.ts";

export type ProseBlock =
  /** `text` is what Copy gives. The card parses it, so that only a plugin with Markdown carries the parser. */
  | { kind: "markdown"; text: string; nodes: MarkdownNode[] }
  /** Shown as it is, once opened. */
  | { kind: "folded"; title: Text; text: string | undefined }
  | { kind: "sentence"; text: Text | undefined; failed?: boolean };

/** The wording that was kept for a text in a result. Undefined until it has come, and for a result of 0.1.0. */
export type WordingOf = (told: string | undefined) => Text | undefined;

export interface CallCard<View> {
  /** In place of `view`, once the tool's `recall` has given something. A call that runs or broke off has no result. */
  viewRecalled?(recalled: never, result: never, wordingOf: WordingOf): View;
  /** Each call stays in view, as one line, where a finished turn folds its cards away. */
  staysInView?: boolean;
  /** A person's wording, by code, for the failures that bring none. */
  failures?: Record<string, Text>;
}

/** Names an earlier or a running call. */
export interface CallReference {
  conversationId: string;
  callId: string;
  isRunning: boolean;
  /** The `request_id` of its result, which still holds in a fork of the conversation. */
  requestId?: string;
}

/** The text that the model got, for a person who wants the detail. */
export function toldToModel(text: string | undefined): ProseBlock {
  return { kind: "folded", title: { en: "What the model was told", zh: "告知模型的原文" }, text };
}
