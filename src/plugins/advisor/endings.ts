// How a consultation ended, in a person's words and with the settings' labels.

import { causeOf } from "../../core/causes.ts";
import type { Text } from "../../lib/language.ts";
import type { Result, Status } from "./outcome.ts";
import { fields } from "./settings.ts";
import { REASONS } from "./wording.ts";

type Ending = [brief: Text, step?: Text];

const text = (en: string, zh: string): Text => ({ en, zh });

function setting(verb: Text, key: keyof typeof fields): Text {
  const { en, zh } = fields[key].label;
  return text(`${verb.en} "${en}" in the advisor's settings.`, `可在顾问的设置中${verb.zh}“${zh}”。`);
}

export const raise = (key: keyof typeof fields): Text => setting(text("You can raise", "调高"), key);
const check = (key: keyof typeof fields): Text => setting(text("Check", "检查"), key);

const ENDINGS: Record<Status, Ending> = {
  ok: [text("advice received", "已收到建议")],
  denied: [
    text("not allowed here", "此处不允许"),
    text(
      "A subagent may not ask, nor a conversation whose permissions rule out approvals, such as full access.",
      "子智能体不能发起请求；权限设置排除了审批的对话（如完全访问）也不能。",
    ),
  ],
  review_required: [text("not approved", "未获批准")],
  cancelled: [text("stopped", "已中止")],
  disabled: [text("the advisor is off", "顾问已关闭"), setting(text("You can switch on", "打开"), "enabled")],
  not_configured: [text("the advisor is not set up", "顾问尚未设置好"), check("provider")],
  configuration_changed: [text("the settings changed meanwhile", "设置在此期间有变")],
  budget_exhausted: [text("no calls are left", "调用次数已用完"), raise("maxCalls")],
  storage_unavailable: [
    text("it could not be recorded", "无法写入记录"),
    text(
      "Make the advisor's data folder writable, or free some space.",
      "请让顾问的数据目录可写，或腾出空间。",
    ),
  ],
  conflict: [text("the model reused a call's id", "模型重复使用了调用 ID")],
  provider_error: [
    text("the service failed", "服务出错"),
    text(
      "Check the service, its key and the model in the advisor's settings.",
      "请在顾问的设置中检查模型服务、其密钥和模型。",
    ),
  ],
  refused: [text("it declined to answer", "对方拒绝回答")],
  timeout: [text("out of time", "已超时"), raise("timeoutMs")],
  empty_reply: [text("no advice came", "没有收到建议")],
  unknown: [text("interrupted", "已中断"), text("It is not sent again.", "不会再次发送。")],
};

export function endingOf({ status, truncated, approval, message = "" }: Result): Ending {
  if (status === "denied" && approval?.by === "person") return [text("you refused", "你已拒绝")];
  const [brief, step] = ENDINGS[status];
  if (status === "review_required") {
    const reason = Object.values(REASONS).find(({ en }) => en === approval?.reason);
    return [brief, message.includes("reviewFallback") ? joined(reason, check("reviewFallback")) : reason];
  }
  // The model's message names the limit that was met by its key.
  const limit = (["maxOutputTokens", "maxOutputBytes"] as const).find((key) => message.includes(key));
  // An unknown cause only repeats the message.
  const cause = status === "provider_error" && causeOf(message).en !== message ? causeOf(message) : step;
  const wasCut = message.includes("probably cut the request") &&
    text("The advisor probably saw only a part of the request.", "顾问很可能只看到了请求的一部分。");
  return [
    status === "ok" && truncated ? text("advice cut short", "建议不完整") : brief,
    joined(limit ? raise(limit) : cause, wasCut),
  ];
}

/** True also where nobody knows. */
export function hasLeft({ status, sent, text: advice, message = "" }: Result): boolean {
  // A stored result from before `sent` tells by its ending.
  return sent ??
    (!!advice || /^(unknown|provider_error|timeout|empty_reply)$/.test(status) || message.includes("after sending"));
}

export function fateOf(result: Result): Text {
  const { status, model, approval } = result;
  if (status === "unknown") {
    return text(`May have been sent to ${model ?? "the advisor"}`, `可能已发送给 ${model ?? "顾问"}`);
  }
  if (hasLeft(result)) return text(`Sent to ${model}`, `已发送给 ${model}`);
  const reviewer = approval?.reviewer?.model;
  return reviewer
    ? text(`Sent only to the reviewer, ${reviewer}`, `仅发送给了审核模型 ${reviewer}`)
    : text("Not sent", "未发送");
}

function joined(...parts: (Text | false | undefined)[]): Text | undefined {
  const given = parts.filter((part) => !!part);
  return given[0] && text(given.map(({ en }) => en).join(" "), given.map(({ zh }) => zh).join(""));
}
