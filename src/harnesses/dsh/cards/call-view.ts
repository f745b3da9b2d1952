// What to draw for a tool call, from DSH's log and from what the running plugin knows of it.

import { toldToModel, type WordingOf } from "../../../core/call-views.ts";
import type { ToolCard, View } from "../../../core/views.ts";
import { tryParseExact } from "../../../lib/exact-json.ts";
import { type JsonObject, tryParse } from "../../../lib/json.ts";
import type { Text } from "../../../lib/language.ts";

/** A call that is still running has no `content`. */
export interface ToolCall {
  callId: string;
  content?: { text?: string }[];
  isError?: boolean;
  call?: { name: string; argsRaw?: string };
  /** DSH's own reason, as after Stop. */
  error?: { code?: string };
  /** Holds a result that is long enough for DSH to shorten `content`. */
  meta?: { text?: string } | null;
}

const STOPPED: Text = { en: "Stopped", zh: "已中止" };
const FAILURES: Record<string, Text> = {
  cancelled: STOPPED,
  invalid_arguments: {
    en: "The model's call was malformed. It was told why.",
    zh: "模型的调用格式有误，已告知它原因。",
  },
  evidence_refused: {
    en: "Something that the model wanted to attach cannot be used.",
    zh: "模型想附上的材料无法使用。",
  },
};

export function textOf({ content = [], meta }: ToolCall): string {
  return meta?.text ?? content.map(({ text }) => text).join("\n");
}

/** `recalled` is what the tool's `recall` gave. */
export function viewOf(card: ToolCard, call: ToolCall, recalled: unknown, wordingOf: WordingOf): View {
  const text = textOf(call);
  const code = /^Error \((\w+)\)/.exec(text)?.[1];
  // After Stop, DSH calls a result an error too. It is no JSON if DSH has shortened it, or put its own words there.
  const result = (card.isAnswer ? tryParseExact(text) : tryParse(text)) as never;
  try {
    // A failure of ours may belong to a later call with the same id.
    if (recalled && card.viewRecalled && (!code || code === "cancelled")) {
      return card.viewRecalled(recalled as never, result, wordingOf);
    }
    if (result) return card.view(result, tryParse(call.call?.argsRaw ?? "") as JsonObject | undefined, wordingOf);
  } catch {
    // It is from another version.
  }
  if (!call.content) return { summary: { en: "Running…", zh: "运行中…" }, blocks: [] };
  if (text && !call.isError) return { blocks: [{ kind: "text", text }] };
  const wasStopped = !text || /abort|interrupt/i.test(call.error?.code ?? "");
  const cause = wordingOf(text) ?? { ...FAILURES, ...card.failures }[code ?? ""] ??
    (wasStopped ? STOPPED : { en: "The call failed.", zh: "调用失败。" });
  return { summary: cause, failed: true, blocks: text ? [toldToModel(text)] : [] };
}
