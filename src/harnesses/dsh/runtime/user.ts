// Asking the person, through DSH's question card, or through the editor that drives DSH.

import type { Approval, User } from "../../../core/user.ts";
import { hasCode } from "../../../lib/files.ts";
import type { Text } from "../../../lib/language.ts";
import { fenced, visible } from "../../../lib/text.ts";
import { languageOf, required } from "./context.ts";
import type { Agent, Answer, Context, Execution, Question } from "./services.ts";

const DECISIONS: [Approval, Text][] = [
  ["deny", { en: "Do not send", zh: "不发送" }],
  ["send", { en: "Send", zh: "发送" }],
  ["edit", { en: "Edit first", zh: "先修改" }],
];

/** The card scrolls, and any but the shortest text pushes what follows it out of sight. */
const ANSWER_BELOW: Text = { en: "Scroll past the text to answer", zh: "滚动到正文下方作答" };

/** Nobody is there, the person closed the card, or the call was cancelled. Any other error is DSH's own. */
const NO_ANSWER = ["NO_PROVIDER", "ASK_CANCELLED", "ASK_ABORTED"];

export function createUser(ctx: Context, agent: Agent, execution: Execution, signal: AbortSignal): User {
  if (ctx.get("acpAppStartup")) return userInEditor(ctx, agent, execution, signal);

  async function ask(question: Omit<Question, "id">): Promise<Answer | undefined> {
    try {
      const header = question.detail && { header: ANSWER_BELOW[languageOf(ctx)] };
      const questions = [{ id: "tripod", ...header, ...question }];
      const reply = await ctx.get("userQuestions")?.ask({ agent, signal, questions });
      return reply?.answers[0];
    } catch (error) {
      if (NO_ANSWER.some((code) => hasCode(error, code))) return undefined;
      throw error;
    }
  }

  async function choose(question: string, labels: string[], detail?: string): Promise<number | undefined> {
    // DSH 0.2 refuses a property that is undefined.
    const answer = await ask({ question, ...(detail && { detail }), options: labels.map((label) => ({ label })) });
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

const EDITOR_ANSWERS: Record<string, Approval> = { "allowed-once": "send", "rejected": "deny" };

/** An editor's prompt shows the model's call and nothing of ours. Inside a program, that is not even our call. */
function userInEditor(ctx: Context, agent: Agent, execution: Execution, signal: AbortSignal): User {
  const { name: toolName, callId, parent } = execution;
  return {
    language: "en",
    async approve({ question: reason, isInArguments }) {
      if (!isInArguments || parent !== undefined) return "unshowable";
      const answer = await required(ctx, "approval").request({ agent, toolName, callId, reason, signal });
      return EDITOR_ANSWERS[answer] ?? "unanswered";
    },
  };
}

/** The card renders Markdown. */
function asText(text: string): string {
  return fenced(visible(text));
}
