// What the person reads when asked, in English and Chinese.

import type { Text } from "../../lib/language.ts";
import { fields } from "./settings.ts";

/** Why an automatic mode did not send on its own. */
export const REASONS = {
  endpoint: {
    en: "The endpoint changed after the approval mode was chosen.",
    zh: "选择审批方式之后，服务地址发生了变化。",
  },
  finding: { en: "The request held credentials or personal data.", zh: "请求中含有凭据或个人信息。" },
  tag: { en: "The main model did not say that this needs no approval.", zh: "主模型没有声明此请求无需批准。" },
  own: {
    en: "In the mode self, your own question needs your approval.",
    zh: "在 self 模式下，你自己的提问需要你批准。",
  },
  noReviewer: { en: "The reviewer's service does not exist.", zh: "审核模型服务不存在。" },
  budget: { en: "The calls of this hour are spent.", zh: "本小时的调用次数已用完。" },
  reviewer: { en: "The reviewer did not allow it:", zh: "审核模型未放行：" },
} satisfies Record<string, Text>;

export type Reason = keyof typeof REASONS;

export const REVIEWER_FAILED = { en: "The reviewer failed.", zh: "审核模型出错。" };

export const WORDS = {
  question: { en: "Send this request to the advisor?", zh: "把这个请求发送给顾问吗？" },
  destination: { en: "To:", zh: "发往：" },
  model: { en: "Model:", zh: "模型：" },
  size: { en: "Size:", zh: "大小：" },
  bytes: { en: "bytes", zh: "字节" },
  masked: { en: "Warning, masked:", zh: "警告，已遮蔽：" },
  exposed: { en: "Warning, NOT masked:", zh: "警告，未遮蔽：" },
  overLimit: { en: "Your edit was too long, and was not applied.", zh: "你的修改过长，未被采用。" },
  whatToChange: { en: "What do you want to change?", zh: "要修改哪一项？" },
  rewrite: { en: "Rewrite", zh: "改写" },
  add: { en: "Add", zh: "添加" },
  drop: { en: "Drop", zh: "移除" },
  typeNew: { en: "What should it say?", zh: "要改成什么内容？" },
} satisfies Record<string, Text>;

export function briefQuestion(bytes: number, model: string, endpoint: string): Text {
  return {
    en: `Send this request (${bytes} bytes) to ${model}, ${endpoint}?`,
    zh: `把这个请求（${bytes} 字节）发送给 ${model}（${endpoint}）吗？`,
  };
}

/** Names a setting by its label. */
export function change(verb: "raise" | "check" | "enable", key: keyof typeof fields): Text {
  const { en, zh } = fields[key].label;
  const verbs =
    { raise: ["You can raise", "调高"], check: ["Check", "检查"], enable: ["You can switch on", "打开"] }[verb];
  return { en: `${verbs[0]} "${en}" in the advisor's settings.`, zh: `可在顾问的设置中${verbs[1]}“${zh}”。` };
}

export const FIELD_NAMES: Record<string, Text> = {
  Question: { en: "the question", zh: "问题" },
  Goal: { en: "the goal", zh: "目标" },
  Constraints: { en: "the constraints", zh: "约束" },
  Attempts: { en: "the attempts", zh: "已做的尝试" },
};
