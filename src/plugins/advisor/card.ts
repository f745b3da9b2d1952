// Whether the request left and for whom, the advice or why there is none, who allowed it and what it cost.

import { toldToModel, type WordingOf } from "../../core/call-views.ts";
import { type ToolCards, usageFact, type View } from "../../core/views.ts";
import { sentences, type Text } from "../../lib/language.ts";
import { parseMarkdown } from "../../lib/markdown.ts";
import { kindsOf } from "../../lib/redact/kind-names.ts";
import { visible } from "../../lib/text.ts";
import { endingOf, fateOf, hasLeft } from "./endings.ts";
import type { Decision, Result } from "./outcome.ts";
import type { Recalled } from "./recall.ts";
import { fields } from "./settings.ts";
import { change } from "./wording.ts";

const DECIDERS: Record<NonNullable<Decision["by"]>, Text> = {
  person: { en: "you", zh: "你" },
  tag: { en: "the main model", zh: "主模型" },
  reviewer: { en: "the reviewer", zh: "审核模型" },
  policy: { en: "your policy", zh: "你的策略" },
};

export default {
  ask_advisor: {
    title: { en: "Advisor", zh: "顾问" },
    staysInView: true,
    view: (result: Result, _: unknown, wordingOf: WordingOf) => view(result, wordingOf),
    viewRecalled(recalled: Recalled, logged: Result | undefined, wordingOf: WordingOf): View {
      const { waitsFor, result } = recalled;
      if (logged) return view(logged, wordingOf, recalled);
      // The model was never told what the record of a broken-off call says.
      if (!waitsFor) return view({ ...result, message: undefined }, wordingOf, recalled);
      const summary = {
        user: { en: "Not sent yet · waiting for your approval", zh: "尚未发送 · 等待你批准" },
        decision: { en: "Not sent yet · being decided", zh: "尚未发送 · 正在审批" },
        advisor: { en: `Sent to ${result.model} · thinking…`, zh: `已发送给 ${result.model} · 思考中…` },
      }[waitsFor];
      return { summary, blocks: [] };
    },
    failures: {
      context_too_large: sentences(
        { en: "Not sent: the request is too long.", zh: "未发送：请求过长。" },
        change("raise", "maxInputBytes"),
      )!,
      unknown_request: {
        en: "Not sent: the model followed up on a request that does not exist.",
        zh: "未发送：模型追问的请求并不存在。",
      },
    },
  },
} satisfies ToolCards;

function view(result: Result, wordingOf: WordingOf, recalled?: Recalled): View {
  const { status, text, message, approval, usage, masked, edited, request_id } = result;
  const [fate, [brief, step]] = [fateOf(result), endingOf(result, wordingOf)];
  const edit = edited ? { en: " with your edits", zh: "（经你修改）" } : { en: "", zh: "" };
  const wasChosen = status === "cancelled" || (status === "denied" && approval?.by === "person");
  const isSent = hasLeft(result);
  return {
    summary: {
      en: `${fate.en}${isSent ? edit.en : ""} · ${brief.en}`,
      zh: `${fate.zh}${isSent ? edit.zh : ""} · ${brief.zh}`,
    },
    failed: status !== "ok" && !wasChosen,
    blocks: [
      { kind: "markdown", text, nodes: parseMarkdown(text) },
      { kind: "sentence", text: step, failed: true },
      {
        kind: "facts",
        facts: [
          [{ en: "You said", zh: "你的留言" }, approval?.user_said],
          [{ en: "To", zh: "发往" }, isSent ? wordingOf(recalled?.endpoint) ?? recalled?.endpoint : undefined],
          [fields.approvalMode.label, approval && describe(approval)],
          [{ en: "Review", zh: "审核结果" }, approval?.reviewer && (wordingOf(approval.reason) ?? approval.reason)],
          usageFact(usage),
          [{ en: "Masked", zh: "已遮蔽" }, masked && kindsOf(masked)],
          [{ en: "Request", zh: "请求 ID" }, request_id],
        ],
      },
      {
        kind: "folded",
        title: isSent ? { en: "What was sent", zh: "发送的内容" } : { en: "What was not sent", zh: "未发送的内容" },
        text: recalled && result.approval && visible(recalled.request),
      },
      toldToModel(wasChosen ? undefined : message),
    ],
  };
}

function describe({ mode, by }: Decision): Text {
  const { en, zh } = fields.approvalMode.options[mode].label;
  return by ? { en: `${en}, decided by ${DECIDERS[by].en}`, zh: `${zh}，由${DECIDERS[by].zh}决定` } : { en, zh };
}
