// Asking the person, through OpenCode's permission prompt.
// A rule that allows, `--auto` and the apps' auto-accept answer it just as a person does. So it is raised twice at once:
// a person is shown one prompt at a time, while each of those answers both.

import { setTimeout as sleep } from "node:timers/promises";
import { type Approval, type ApprovalRequest, quoted, type User } from "../../core/user.ts";
import { untilAborted } from "../../lib/abort.ts";
import { systemLanguage } from "../../lib/system-language.ts";
import { fenced, visible } from "../../lib/text.ts";
import { type Api, type Config, routeOf, textPart, type ToolContext } from "./api.ts";

/** How long a program gets to give its second answer: since the asking, and since the first answer. */
const [SINCE_ASKED_MS, SINCE_ANSWERED_MS] = [2000, 400];

/** By default OpenCode allows what it does not know. The last rule that fits wins, and an agent's own come last. */
export function askForApprovals(config: Config, name: string): void {
  for (const scope of [config, ...Object.values(config.agent ?? {}).filter(({ permission }) => permission)]) {
    (scope.permission ??= {})[`${name}:*`] ??= "ask";
  }
}

export function createUser(api: Api, name: string, context: ToolContext, signal: AbortSignal): User {
  async function approve({ question, facts, brief, text, textFile }: ApprovalRequest): Promise<Approval> {
    // The prompt shows a line or two and does not scroll, so the whole text stands above it, in the conversation.
    const whole = visible([question, ...facts, textFile, "", ...quoted(text)].join("\n"));
    const preview = textPart(context.sessionID, context.messageID, fenced(whole));
    await api(`PATCH ${routeOf(preview)}`, preview);

    const request = {
      permission: visible(`${name}: ${brief.join(" ")}`),
      patterns: [textFile],
      always: [],
      metadata: {},
    };
    const answers: boolean[] = [];
    const patience = sleep(SINCE_ASKED_MS);
    const ask = (): Promise<unknown> => context.ask(request).then(() => answers.push(true), () => answers.push(false));
    const both = [ask(), ask()];
    try {
      await untilAborted(signal, Promise.race(both));
      await Promise.race([Promise.all(both), Promise.all([patience, sleep(SINCE_ANSWERED_MS)])]);
      return answers.includes(false) ? "declined" : answers.length === 1 ? "send" : "unanswered";
    } finally {
      await Promise.allSettled([withdraw(), api(`DELETE ${routeOf(preview)}`)]);
    }
  }

  /** Nothing reads these answers. A rejection would also reject the conversation's other prompts. */
  async function withdraw(): Promise<void> {
    for (
      const { id, tool } of await api<{ id: string; tool?: { callID: string; messageID: string } }[]>("GET /permission")
    ) {
      if (tool?.callID !== context.callID || tool.messageID !== context.messageID) continue;
      await api(`POST /permission/${id}/reply`, { reply: "once" });
    }
  }

  return { language: systemLanguage(), approve };
}
