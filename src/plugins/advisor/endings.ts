// How a consultation ended, in a person's words and with the settings' labels.

import type { WordingOf } from "../../core/call-views.ts";
import { sentences, type Text } from "../../lib/language.ts";
import type { Result, Status } from "./outcome.ts";
import { change } from "./wording.ts";

type Ending = [brief: Text, step?: Text];

const text = (en: string, zh: string): Text => ({ en, zh });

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
  disabled: [text("the advisor is off", "顾问已关闭"), change("enable", "enabled")],
  not_configured: [text("the advisor is not set up", "顾问尚未设置好"), change("check", "provider")],
  configuration_changed: [text("the settings changed meanwhile", "设置在此期间有变")],
  budget_exhausted: [text("no calls are left", "调用次数已用完"), change("raise", "maxCalls")],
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
  timeout: [text("out of time", "已超时"), change("raise", "timeoutMs")],
  empty_reply: [text("no advice came", "没有收到建议")],
  unknown: [text("interrupted", "已中断"), text("It is not sent again.", "不会再次发送。")],
};

/** The endings that 0.1.0, whose results have no `sent`, gave only to a request on its way. */
const AFTER_SENDING: Status[] = ["ok", "provider_error", "timeout", "empty_reply"];

export function endingOf({ status, truncated, approval, message }: Result, wordingOf: WordingOf): Ending {
  if (status === "denied" && approval?.by === "person") return [text("you refused", "你已拒绝")];
  const [brief, step] = ENDINGS[status];
  // The reviewer's reason has a line of its own.
  const obstacle = status === "review_required" && !approval?.reviewer && wordingOf(approval?.reason);
  return [
    status === "ok" && truncated ? text("advice cut short", "建议不完整") : brief,
    sentences(obstacle, wordingOf(message) ?? step),
  ];
}

export function hasLeft({ status, sent, text: advice, approval }: Result): boolean | "perhaps" {
  if (sent !== undefined) return sent;
  if (advice || AFTER_SENDING.includes(status)) return true;
  return status === "unknown" || (status === "cancelled" && approval?.by) ? "perhaps" : false;
}

export function fateOf(result: Result): Text {
  const [{ model, approval }, left] = [result, hasLeft(result)];
  if (left === "perhaps") {
    return text(`May have been sent to ${model ?? "the advisor"}`, `可能已发送给 ${model ?? "顾问"}`);
  }
  if (left) return text(`Sent to ${model}`, `已发送给 ${model}`);
  const reviewer = approval?.reviewer?.sent !== false && approval?.reviewer?.model;
  return reviewer
    ? text(`Sent only to the reviewer, ${reviewer}`, `仅发送给了审核模型 ${reviewer}`)
    : text("Not sent", "未发送");
}
