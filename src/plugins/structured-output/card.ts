// The accepted answer, formatted.

import type { ToolCards, View } from "../../core/views.ts";
import type { Accepted } from "./referee.ts";

export default {
  StructuredOutput: {
    title: { en: "Structured output", zh: "结构化输出" },
    isAnswer: true,
    view: ({ output, repaired }: Accepted): View => ({
      summary: { en: "Fits the schema", zh: "符合 Schema" },
      blocks: [
        { kind: "json", value: output },
        { kind: "facts", facts: [[{ en: "Repaired", zh: "已修正" }, repaired?.join("; ")]] },
      ],
    }),
  },
} satisfies ToolCards;
