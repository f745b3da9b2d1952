// Asking the person, through DSH's question card, or through the editor that drives DSH.

import type { Approval, User } from "../../../core/user.ts";
import { hasCode } from "../../../lib/files.ts";
import type { Text } from "../../../lib/language.ts";
import { fenced, visible } from "../../../lib/text.ts";
import { QUESTION_IDS, WARNING_MARK } from "../conversation-calls.ts";
import { languageOf, required } from "./context.ts";
import type { Agent, Answer, Context, Execution } from "./services.ts";

/** The refusal comes first: our own prompt sends typed words with that choice. */
const DECISIONS: [Approval, Text][] = [
  ["deny", { en: "Do not send", zh: "不发送" }],
  ["edit", { en: "Edit first", zh: "先修改" }],
  ["send", { en: "Send", zh: "发送" }],
];

export function createUser(ctx: Context, agent: Agent, execution: Execution, signal: AbortSignal): User {
  if (ctx.get("acpAppStartup")) return userInEditor(ctx, agent, execution, signal);

  /** Undefined if nobody is there, or the call was cancelled. Closing the card is answering with nothing. */
  async function ask(id: string, question: string, labels: string[], text?: string): Promise<Answer | undefined> {
    try {
      // DSH 0.2 refuses a property that is undefined.
      const detail = text && { detail: asText(text) };
      const questions = [{ id, question, ...detail, options: labels.map((label) => ({ label })) }];
      return (await ctx.get("userQuestions")?.ask({ agent, signal, questions }))?.answers[0];
    } catch (error) {
      if (hasCode(error, "ASK_CANCELLED")) return { selected: [] };
      if (hasCode(error, "NO_PROVIDER") || hasCode(error, "ASK_ABORTED")) return undefined;
      throw error;
    }
  }

  return {
    get language() {
      return languageOf(ctx);
    },
    async approve({ question, facts, warnings = [], text }) {
      const labels = DECISIONS.map(([, label]) => label[this.language]);
      const marked = facts.map((fact) => (warnings.includes(fact) ? WARNING_MARK : "") + fact.replaceAll("\n", " "));
      const answer = await ask(QUESTION_IDS.approve, question, labels, [...marked, "", text].join("\n"));
      if (!answer) return "unanswered";
      const words = answer.custom?.trim();
      return words ? { refusedWith: words } : DECISIONS[choiceIn(answer, labels) ?? 0]![0];
    },
    editor: {
      choose: async (question, labels) => choiceIn(await ask(QUESTION_IDS.choose, question, labels), labels),
      async rewrite(question, current) {
        const text = (await ask(QUESTION_IDS.rewrite, question, [], current))?.custom?.trim();
        return text && text !== visible(current).trim() ? text : undefined;
      },
    },
  };
}

/** Typed words, such as "only without the log", are not a choice. */
function choiceIn(answer: Answer | undefined, labels: string[]): number | undefined {
  const index = answer?.selected.length === 1 && !answer.custom?.trim() ? labels.indexOf(answer.selected[0]!) : -1;
  return index < 0 ? undefined : index;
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
