// Jev's answers as probability bars.

import { type Block, type Phrase, type ToolCards, usageFact, type View } from "../../core/views.ts";
import type { Answer } from "./answers.ts";
import type { Evaluation } from "./evaluate.ts";
import type { Recommendation } from "./recommend.ts";
import type { Receipt } from "./session.ts";

export default {
  jev_evaluate: {
    title: { en: "Jev evaluation", zh: "Jev 评估" },
    view: (result: Evaluation): View => ({
      summary: Object.keys(result.answers).join(", "),
      blocks: [...Object.entries(result.answers).map(([id, answer]) => answerBlock(id, answer)), receiptBlock(result)],
    }),
  },
  jev_recommend: {
    title: { en: "Jev pick", zh: "Jev 推荐" },
    view(result: Recommendation): View {
      const { pick, probability = 0, next, close, also, considered } = result;
      const ranked = pick === null ? next : [{ name: pick, probability }, ...next];
      return {
        summary: pick ?? { en: "Nothing fits", zh: "没有合适的选项" },
        blocks: [
          {
            kind: "bars",
            title: { en: `Candidates: ${considered}`, zh: `候选：${considered} 个` },
            note: close && { en: "a close call", zh: "差距很小" },
            bars: ranked.map(({ name, probability }) => [name, probability]),
          },
          { kind: "facts", facts: [[{ en: "Also needed", zh: "还需要" }, also?.join(", ")]] },
          receiptBlock(result),
        ],
      };
    },
  },
} satisfies ToolCards;

function answerBlock(title: string, answer: Answer): Block {
  if ("error" in answer) return { kind: "problem", text: `${title}: ${answer.error}` };
  if (answer.type === "noul") return { kind: "bars", title, bars: [[{ en: "Yes", zh: "是" }, answer.noul]] };
  const shares = Object.entries(answer.probabilities);
  if (answer.type === "choice") {
    return { kind: "bars", title, note: answer.choice, bars: shares.sort((a, b) => b[1] - a[1]) };
  }
  const bars = shares.map(([n, share]): [Phrase, number] => [{ en: `Level ${n}`, zh: `等级 ${n}` }, share]);
  return { kind: "bars", title, note: { en: `score ${answer.score}`, zh: `得分 ${answer.score}` }, bars };
}

function receiptBlock({ model, usage, masked }: Receipt): Block {
  return {
    kind: "facts",
    facts: [[{ en: "Model", zh: "模型" }, model], usageFact(usage), [{ en: "Masked", zh: "已遮蔽" }, masked]],
  };
}
