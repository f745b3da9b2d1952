// How a plugin's `card.ts` describes its results to a host that can draw them. Data only: no markup, no links.

import type { Json, JsonObject } from "../lib/json.ts";
import type { Text } from "../lib/language.ts";
import type { CallCard, ProseBlock, WordingOf } from "./call-views.ts";

/** The plugin's own words in both languages, or a value that is shown as it is. */
export type Phrase = Text | string | number;

export type Block =
  | ProseBlock
  /** Each share is from 0 to 1. */
  | { kind: "bars"; title?: Phrase; note?: Phrase; bars: [label: Phrase, share: number][] }
  | { kind: "json"; value: Json }
  | { kind: "text"; text: string }
  | { kind: "problem"; text: Text | string }
  /** A fact with no value is left out. */
  | { kind: "facts"; facts: [label: Text, value: Phrase | undefined][] };

export interface View {
  /** A few words beside the title. */
  summary?: Phrase;
  failed?: boolean;
  blocks: Block[];
}

export interface ToolCard extends CallCard<View> {
  title: Text;
  /** Takes the tool's own result, and the arguments as the model wrote them. If it throws, as on a result from another version, the plain text is shown. */
  view(result: never, input: JsonObject | undefined, wordingOf: WordingOf): View;
  /** The result is the turn's answer, so it stays in view where a finished turn folds its cards away. Its numbers keep their digits. */
  isAnswer?: boolean;
}

/** By tool name. */
export type ToolCards = Record<string, ToolCard>;

export function usageFact(usage?: { input_tokens?: number; output_tokens?: number }): [Text, Phrase | undefined] {
  const [input, output] = [usage?.input_tokens ?? "?", usage?.output_tokens ?? "?"];
  return [
    { en: "Tokens", zh: "Token" },
    usage && { en: `${input} in, ${output} out`, zh: `输入 ${input}，输出 ${output}` },
  ];
}
