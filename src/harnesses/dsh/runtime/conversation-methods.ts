// The plugin's side of its cards in a conversation.

import { causeOf } from "../../../core/causes.ts";
import type { Host } from "../../../core/host.ts";
import type { Plugin } from "../../../core/plugin.ts";
import type { CommandRun, ConversationMethods } from "../conversation-calls.ts";
import { agentCall } from "./call.ts";
import { setPageLanguage } from "./context.ts";
import type { Agent, Context } from "./services.ts";
import { eventsOf } from "./versions.ts";
import { keptWording } from "./wordings.ts";

export function conversationMethods({ tools, turns }: Plugin, ctx: Context, host: Host): ConversationMethods {
  return {
    pageLanguage: setPageLanguage,
    recall: async ({ tool, ...reference }) => await tools.find(({ name }) => name === tool)?.recall?.(reference, host),
    wordings: (told) => told.map((text) => keptWording(host.dataDir(), text) ?? null),
    commandStatus(sessionId) {
      const [agent, command] = [ctx.get("agents")?.get(sessionId), turns?.command];
      if (!agent || !command) return undefined;
      const call = agentCall(host, ctx, agent, new AbortController().signal);
      if (!call.conversation.turns) return {};
      const unseen = unseenRun(agent, command.name);
      try {
        return { unseen, effect: command.effect?.(call) };
      } catch (error) {
        return { unseen, problem: causeOf(error) };
      }
    },
  };
}

function unseenRun({ session }: Agent, name: string): CommandRun | undefined {
  const events = eventsOf(session);
  if (events.some(({ type }) => type === "turn/start")) return undefined;
  const run = events.findLast(({ type, data }) => type === "command/run" && data.name === name)?.data;
  const done = run && events.findLast(({ type, data }) => type === "command/done" && data.commandId === run.commandId);
  return done && { args: run.args, outcome: done.data };
}
