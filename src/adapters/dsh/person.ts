// Asking the person, through DSH's question card.

import type { Text } from "../../host/fields.ts";
import type { Approval, Person } from "../../host/types.ts";
import { fenced, visible } from "../../lib/text.ts";
import { languageOf } from "./host.ts";
import type { Agent, Answer, Context, Question } from "./services.ts";

const DECISIONS: [Approval, Text][] = [
  ["deny", { en: "Do not send", zh: "不发送" }],
  ["send", { en: "Send", zh: "发送" }],
  ["edit", { en: "Edit first", zh: "先修改" }],
];

/** The card scrolls, and any but the shortest text pushes what follows it out of sight. */
const ANSWER_BELOW: Text = { en: "Scroll past the text to answer", zh: "滚动到正文下方作答" };

export function createPerson(ctx: Context, agent: Agent, signal: AbortSignal): Person {
  async function ask(question: Omit<Question, "id">): Promise<Answer | undefined> {
    try {
      const header = question.detail && { header: ANSWER_BELOW[languageOf(ctx)] };
      const questions = [{ id: "tripod", ...header, ...question }];
      const reply = await ctx.get("userQuestions")?.ask({ agent, signal, questions });
      return reply?.answers[0];
    } catch {
      // Headless DSH has nobody to ask, and closing the card throws too.
      return undefined;
    }
  }

  async function choose(question: string, labels: string[], detail?: string): Promise<number | undefined> {
    const answer = await ask({ question, detail, options: labels.map((label) => ({ label })) });
    // Typed words, such as "only without the log", are not a choice.
    const index = answer?.selected.length === 1 && !answer.custom?.trim()
      ? labels.indexOf(answer.selected[0] ?? "")
      : -1;
    return index < 0 ? undefined : index;
  }

  return {
    get language() {
      return languageOf(ctx);
    },
    async approve({ question, facts, text }) {
      const labels = DECISIONS.map(([, label]) => label[this.language]);
      const index = await choose(question, labels, asText([...facts, "", text].join("\n")));
      return DECISIONS[index ?? -1]?.[0] ?? "unanswered";
    },
    editor: {
      choose,
      rewrite: async (question, current) =>
        (await ask({ question, detail: asText(current) }))?.custom?.trim() || undefined,
    },
  };
}

/** The card renders Markdown. */
function asText(text: string): string {
  return fenced(visible(text));
}
