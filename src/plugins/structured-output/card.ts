// The accepted answer, formatted.

import type { ToolCards, View } from "../../core/views.ts";
import type { Accepted } from "./referee.ts";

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
            [{ en: "Repaired", zh: "已修正" }, repaired?.join("; ")],
            [{ en: "Note", zh: "说明" }, note],
          ],
        },
      ],
    }),
  },
} satisfies ToolCards;
