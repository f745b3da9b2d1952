// The advice, or why there is none, with who allowed the request and what it cost.

import { type ToolCards, usageFact, type View } from "../../core/views.ts";
import type { Text } from "../../lib/language.ts";
import type { Decision, Result, Status } from "./outcome.ts";

/** Any other status is shown as its code, above its message. */
const SUMMARIES: Partial<Record<Status, Text>> = {
  ok: { en: "Advice", zh: "建议" },
  denied: { en: "Refused, not sent", zh: "已拒绝，未发送" },
  review_required: { en: "Not approved, not sent", zh: "未获批准，未发送" },
};

const DECIDERS: Record<NonNullable<Decision["by"]>, Text> = {
  person: { en: "you", zh: "你" },
  tag: { en: "the main model", zh: "主模型" },
  reviewer: { en: "the reviewer", zh: "审核模型" },
  policy: { en: "your policy", zh: "你的策略" },
};

export default {
  ask_advisor: {
    title: { en: "Advisor", zh: "顾问" },
    view: ({ status, text, message = "", truncated, model, approval, usage, masked, request_id }: Result): View => ({
      summary: truncated ? { en: "Cut short", zh: "建议不完整" } : SUMMARIES[status] ?? status,
      failed: status !== "ok",
      blocks: [{ kind: "text", text }, { kind: "problem", text: message }, {
        kind: "facts",
        facts: [
          [{ en: "Model", zh: "模型" }, model],
          [{ en: "Approval", zh: "审批" }, approval && describe(approval)],
          usageFact(usage),
          [{ en: "Masked", zh: "已遮蔽" }, masked?.join(", ")],
          [{ en: "Request", zh: "请求 ID" }, request_id],
        ],
      }],
    }),
  },
} satisfies ToolCards;

function describe({ mode, by }: Decision): Text | string {
  return by ? { en: `${mode}, decided by ${DECIDERS[by].en}`, zh: `${mode}，由${DECIDERS[by].zh}决定` } : mode;
}
