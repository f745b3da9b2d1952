// The accepted answer, formatted.

import type { WordingOf } from "../../core/call-views.ts";
import type { ToolCards, View } from "../../core/views.ts";
import type { Accepted } from "./referee.ts";

export default {
  StructuredOutput: {
    title: { en: "Structured output", zh: "结构化输出" },
    isAnswer: true,
    view: ({ output, attempts, repaired, note }: Accepted, _: unknown, wordingOf: WordingOf): View => ({
      summary: { en: "Fits the schema", zh: "符合 Schema" },
      blocks: [
        { kind: "json", value: output },
        {
          kind: "facts",
          facts: [
            [{ en: "Attempts", zh: "尝试次数" }, attempts > 1 ? attempts : undefined],
            [{ en: "Repaired", zh: "已修正" }, wordingOf(repaired?.join(" ")) ?? repaired?.join(" ")],
            [{ en: "Note", zh: "说明" }, wordingOf(note) ?? note],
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
