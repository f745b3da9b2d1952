// What the conversation's cards use of DSH's page, in any version.

import type { Answer, Question } from "../runtime/services.ts";
import type { Context } from "./types.ts";

export interface Page {
  /** Calls back after a command, and whenever the server may have forgotten this page or heard from another. */
  onChange(listener: () => void): () => void;
  /** Has DSH load a conversation, as it does to list its commands. */
  load(sessionId: string): Promise<unknown>;
  /** Runs a command as if it were typed, and tells whether it succeeded. */
  run(sessionId: string, line: string): Promise<boolean>;
}

interface Commands {
  list(sessionId: string): Promise<unknown>;
  execute(sessionId: string, line: string, attachments: []): Promise<{ value?: { result: { kind: string } } }>;
}

export function pageOf(ctx: Context): Page {
  const commands = (): Commands | undefined => ctx.get("remote.commands");
  const events = ctx as Context & { on(name: string, listener: () => void): () => void };
  return {
    onChange(listener) {
      const disposers = ["command/executed", "connection/reset"].map((name) => events.on(name, listener));
      addEventListener("focus", listener);
      return () => {
        for (const dispose of disposers) dispose();
        removeEventListener("focus", listener);
      };
    },
    load: async (sessionId) => await commands()?.list(sessionId),
    async run(sessionId, line) {
      const reply = await commands()?.execute(sessionId, line, []).catch(() => undefined);
      return reply?.value?.result.kind === "success";
    },
  };
}

/** A question that waits for the user. DSH 0.1 has `payload` and `respond`, and 0.2 `questions` and `answer`. */
export interface Pending {
  kind: string;
  key: string;
  sessionId: string;
  questions?: Question[];
  answer?(answer: object): Promise<unknown>;
  payload?: { questions: Question[] };
  respond?(reply: object): Promise<{ accepted: boolean }>;
}

export interface ComposerState {
  pendingInteraction?: Pending;
  interactions?: Pending[];
}

export function pendingIn({ pendingInteraction, interactions }: ComposerState): Pending | undefined {
  return pendingInteraction ?? interactions?.find(({ kind }) => kind === "question");
}

export function questionOf(pending: Pending | undefined): Question | undefined {
  return (pending?.payload ?? pending)?.questions?.[0];
}

/** Rejects if DSH does not take it. */
export async function answer(pending: Pending, given: Answer): Promise<void> {
  const answer = { answers: [{ id: questionOf(pending)?.id, ...given }] };
  if (pending.answer) return void await pending.answer(answer);
  const receipt = await pending.respond?.({ ok: true, value: { sessionId: pending.sessionId, answer } });
  if (!receipt?.accepted) throw new Error("DSH did not take the answer");
}
