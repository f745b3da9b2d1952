// Jev's results as cards. A result is kept short for the model, so the questions come from the call's arguments.

import { toldToModel, type WordingOf } from "../../core/call-views.ts";
import { type Block, type Phrase, type ToolCards, usageFact, type View } from "../../core/views.ts";
import { unstring } from "../../lib/arguments.ts";
import type { Json, JsonObject } from "../../lib/json.ts";
import type { Text } from "../../lib/language.ts";
import { clip } from "../../lib/text.ts";
import type { Answer } from "./answers.ts";
import type { Connection, Evaluation } from "./evaluate.ts";
import { describe, type Question, readQuestions } from "./questions.ts";
import type { Ranked } from "./rank.ts";
import type { Recommendation } from "./recommend.ts";
import type { Status } from "./route.ts";
import type { Receipt } from "./session.ts";
import { fields } from "./settings.ts";

type Bar = [Phrase, number];

const NOTHING_FITS = { en: "Nothing fits", zh: "没有合适的选项" };
const MODEL = { en: "Model", zh: "模型" };

export default {
  jev_evaluate: {
    title: { en: "Jev evaluation", zh: "Jev 评估" },
    view(result: Evaluation, input: JsonObject | undefined, wordingOf: WordingOf): View {
      const questions = readQuestions(input?.questions, () => {});
      const answers = Object.entries(result.answers);
      const failed = answers.filter(([, answer]) => "error" in answer).length;
      const all = answers.length;
      const lead = inBoth((say) => answers.map(([id, answer]) => `${id}: ${say(headlineOf(answer))}`).join(", "));
      return {
        summary: failed > 0
          ? { en: `${failed} of ${all} answers failed`, zh: `${all} 个回答中有 ${failed} 个失败` }
          : lead,
        failed: failed > 0 || !!result.truncated,
        blocks: [
          ...answers.map(([id, answer]) => answerBlock(id, answer, questions.get(id))),
          ...notesOn({ en: "Files left out", zh: "未发送的文件" }, result.leftOut),
          ...receiptBlocks(result, wordingOf),
        ],
      };
    },
  },
  jev_recommend: {
    title: { en: "Jev pick", zh: "Jev 推荐" },
    view(result: Recommendation, _: unknown, wordingOf: WordingOf): View {
      const { pick, probability, next, close, also, considered, undecided } = result;
      if (undecided) {
        const text = { en: "The server could not tell the candidates apart.", zh: "服务器无法区分这些候选项。" };
        const blocks: Block[] = [{ kind: "problem", text }, ...receiptBlocks(result, wordingOf)];
        return { summary: { en: "No pick", zh: "未能选出" }, failed: true, blocks };
      }
      const sure = probability === undefined ? "" : ` (${percent(probability)})`;
      const ruledOut = next.filter((one) => one.ruledOut).map(({ name, fit = 0 }): [Text, Phrase] => [
        { en: `${name} is ruled out`, zh: `已排除 ${name}` },
        { en: `On its own, only ${percent(fit)} likely to fit`, zh: `单独来看，适合的可能性只有 ${percent(fit)}` },
      ]);
      return {
        summary: pick ?? inBoth((say) => say(NOTHING_FITS) + sure),
        blocks: [
          {
            kind: "bars",
            title: { en: `Candidates: ${considered}`, zh: `候选：${considered} 个` },
            note: close && { en: "a close call", zh: "差距很小" },
            bars: [{ name: pick ?? NOTHING_FITS, probability }, ...next]
              .flatMap(({ name, probability }): Bar[] => probability === undefined ? [] : [[name, probability]]),
          },
          { kind: "facts", facts: [...ruledOut, [{ en: "Also needed", zh: "还需要" }, also?.join(", ")]] },
          ...receiptBlocks(result, wordingOf),
        ],
      };
    },
  },
  jev_rank: {
    title: { en: "Jev ranking", zh: "Jev 排序" },
    view(result: Ranked, input: JsonObject | undefined, wordingOf: WordingOf): View {
      const { ranking, ranked, unranked } = result;
      const items = [unstring(input?.items)].flat();
      // A bare text is named by its index, which tells a person nothing.
      const bars = ranking.map(({ name, probability }): Bar => {
        const item = items[Number(name)];
        return [typeof item === "string" ? clip(item) : name, probability];
      });
      const note = { en: `top ${bars.length} of ${ranked}`, zh: `${ranked} 项中的前 ${bars.length} 项` };
      return {
        summary: unranked ? { en: `${unranked.count} not ranked`, zh: `${unranked.count} 项未能排序` } : bars[0]?.[0],
        failed: !!unranked,
        blocks: [
          { kind: "bars", title: describe(input?.question, 300), note, bars },
          ...notesOn({ en: "Not ranked", zh: "未排序" }, unranked),
          ...receiptBlocks(result, wordingOf),
        ],
      };
    },
  },
  jev_status: {
    title: { en: "Jev status", zh: "Jev 状态" },
    view: ({ configured, provider, endpoint, model, key }: Status, _: unknown, wordingOf: WordingOf): View => ({
      summary: configured ? { en: "Set up, not tested", zh: "已配置，尚未测试" } : {
        en: key.set ? "The key cannot be sent to this address" : "No API key",
        zh: key.set ? "密钥不能发往这个地址" : "没有 API 密钥",
      },
      failed: !configured,
      blocks: [{
        kind: "facts",
        facts: [
          [{ en: "Provider", zh: "服务商" }, fields.provider.options[provider].label],
          [{ en: "Address", zh: "地址" }, endpoint],
          [MODEL, model],
          [{ en: "API key", zh: "API 密钥" }, wordingOf(key.source) ?? key.source ?? { en: "None", zh: "无" }],
        ],
      }],
    }),
  },
  jev_check_connection: {
    title: { en: "Jev connection", zh: "Jev 连接" },
    view: (result: Connection, _: unknown, wordingOf: WordingOf): View => ({
      summary: { en: `Answered in ${result.ms} ms`, zh: `${result.ms} 毫秒内响应` },
      blocks: receiptBlocks(result, wordingOf),
    }),
  },
} satisfies ToolCards;

function headlineOf(answer: Answer): Phrase {
  if ("error" in answer) return { en: "no usable answer", zh: "没有可用的回答" };
  if (answer.type !== "noul") return answer.type === "choice" ? answer.choice : answer.level ?? answer.score;
  if (answer.noul === 0.5) return { en: "Undecided", zh: "不确定" };
  return answer.noul > 0.5 ? { en: "Yes", zh: "是" } : { en: "No", zh: "否" };
}

function answerBlock(id: string, answer: Answer, question: Question | undefined): Block {
  const asked = describe(question?.instructions, 300) || id;
  const headline = headlineOf(answer);
  if ("error" in answer) return { kind: "problem", text: inBoth((say) => `${asked} · ${say(headline)}`) };
  if (answer.type === "noul") {
    const bars: Bar[] = [[headline, Math.max(answer.noul, Number((1 - answer.noul).toFixed(4)))]];
    return { kind: "bars", title: headline, note: asked, bars };
  }
  const shares = answer.probabilities;
  if (answer.type === "choice") {
    return {
      kind: "bars",
      title: asked,
      note: headline,
      bars: Object.entries(shares ?? {}).sort((a, b) => b[1] - a[1]),
    };
  }
  const levels: Json[] = question?.type === "score"
    ? question.criteria
    : Array(Math.max(0, ...Object.keys(shares ?? {}).map(Number)) + 1).fill(null);
  const top = levels.length - 1;
  return {
    kind: "bars",
    title: asked,
    note: { en: `score ${answer.score}, from 0 to ${top}`, zh: `得分 ${answer.score}（0 到 ${top}）` },
    bars: shares
      ? levels.map((
        level,
        n,
      ): Bar => [level ? `${n} ${describe(level)}` : { en: `Level ${n}`, zh: `等级 ${n}` }, shares[n] ?? 0])
      : [],
  };
}

function notesOn(label: Text, notes: { count: number; first: string[] } | undefined): Block[] {
  return notes ? [{ kind: "facts", facts: [[label, notes.count]] }, toldToModel(notes.first.join("\n"))] : [];
}

function receiptBlocks({ model, usage, masked, truncated }: Receipt, wordingOf: WordingOf): Block[] {
  const text = { en: "The server read only a part of the input.", zh: "服务器只读取了输入的一部分。" };
  const kinds = wordingOf(masked) ?? masked;
  return [
    ...truncated ? [{ kind: "problem", text } as const] : [],
    { kind: "facts", facts: [[MODEL, model], usageFact(usage), [{ en: "Masked", zh: "已遮蔽" }, kinds]] },
  ];
}

function inBoth(compose: (say: (phrase: Phrase) => string) => string): Text {
  const [en = "", zh = ""] = (["en", "zh"] as const)
    .map((language) => compose((phrase) => typeof phrase === "object" ? phrase[language] : `${phrase}`));
  return { en, zh };
}

function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}
