// The accepted answer, formatted.

import type { ToolCards, View } from "../../core/views.ts";
import type { Text } from "../../lib/language.ts";
import type { Accepted } from "./referee.ts";

/** A result's remarks are in English, since the model reads them too. */
const CHINESE: [en: RegExp, zh: string][] = [
  [/Dropped (.*), which is optional and cannot be null\./g, "已去掉 $1：它是可选项，且不能为 null。"],
  [/Parsed (.*), which was sent as a string\./g, "已解析以字符串形式给出的 $1。"],
  [/Removed the needless wrapper (.*)\./g, "已去掉多余的外层 $1。"],
  [/Made (\d+) more such repairs\./g, "另有 $1 处同类修正。"],
  [/ ?Validated, but not enforced as the final answer\./g, "已通过校验，但未强制作为最终回答。"],
  [/These are not enforced: (.*)\./g, "以下内容不会被强制执行：$1。"],
];

export default {
  StructuredOutput: {
    title: { en: "Structured output", zh: "结构化输出" },
    isAnswer: true,
    view: ({ output, attempts, repaired, note }: Accepted): View => ({
      summary: { en: "Fits the schema", zh: "符合 Schema" },
      blocks: [
        { kind: "json", value: output },
        {
          kind: "facts",
          facts: [
            [{ en: "Attempts", zh: "尝试次数" }, attempts > 1 ? attempts : undefined],
            [{ en: "Repaired", zh: "已修正" }, repaired && remark(repaired.join("\n"))],
            [{ en: "Note", zh: "说明" }, note && remark(note)],
          ],
        },
      ],
    }),
    failures: {
      invalid_output: { en: "This answer did not fit the schema.", zh: "这个回答不符合 Schema。" },
      attempts_spent: { en: "No attempts were left in this turn.", zh: "本轮的尝试次数已用完。" },
      no_schema: { en: "No schema is set.", zh: "尚未设置 Schema。" },
    },
  },
} satisfies ToolCards;

function remark(en: string): Text {
  return { en, zh: CHINESE.reduce((rest, [pattern, zh]) => rest.replace(pattern, zh), en) };
}
