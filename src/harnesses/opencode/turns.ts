// Turn hooks. OpenCode has none for a model that stops, and `opencode run` exits as soon as it has. So when a text is
// complete that would be sent back, an empty message keeps the loop going, and is filled in if the model did stop.

import process from "node:process";
import type { Call } from "../../core/host.ts";
import { replyIn, type TurnHooks } from "../../core/turns.ts";
import { errorTextForUser } from "../../lib/errors.ts";
import { systemLanguage } from "../../lib/system-language.ts";
import {
  type Api,
  type AssistantMessage,
  type Hooks,
  isScripted,
  type Message,
  type Part,
  routeOf,
  textPart,
  type UserMessage,
} from "./api.ts";
import type { Conversations } from "./conversations.ts";

interface Turn {
  prompt: UserMessage;
  call: Call;
  /** The model's latest message. */
  last?: AssistantMessage;
  text: string;
  /** The empty message's id. */
  hold?: string;
  failure?: string;
  isOver?: boolean;
}

const AFTER_COMMAND = "The user's command above is done. Go on with any unfinished work, or else just reply with OK.";
const ENDED_EARLY = {
  en: "The turn ended without the required answer, and `opencode run` exits before the model can be asked again.",
  zh: "本轮结束时没有给出要求的回答，而 `opencode run` 会在再次询问模型之前退出。",
};

/** `callFor` gives the call for a prompt's turn. */
export function turnHooks(
  hooks: TurnHooks,
  api: Api,
  conversations: Conversations,
  callFor: (prompt: UserMessage) => Promise<Call>,
): Hooks {
  const { command } = hooks;
  const turns = new Map<string | undefined, Turn>();
  const language = systemLanguage();

  /** Gives the parts to add to the prompt. */
  async function begin(turn: Turn, typed: Part[]): Promise<Partial<Part>[]> {
    const text = unquoted(typed.map(({ text }) => text).join("\n"));
    const [, name, rest = ""] = /^\s*\/([\w-]+)([^]*)/.exec(text) ?? [];
    if (command && name === command.name) {
      turn.isOver = true;
      const reply = replyIn(language, await command.run(rest, turn.call));
      await conversations.store(turn.prompt.sessionID);
      // A command cannot keep the model from being asked.
      return [{ text: reply }, { text: AFTER_COMMAND, synthetic: true }];
    }
    const { instruction, notice } = await hooks.start?.(text, turn.call) ?? {};
    if (notice) turn.call.log?.(notice[language]);
    return [{ text: instruction, synthetic: true }, { text: notice?.[language], ignored: true }];
  }

  /** Gives the words with which the model must go on, if it must. */
  async function end(turn: Turn): Promise<string | undefined> {
    try {
      const ending = await hooks.end?.(turn.text, turn.call);
      if (ending && "retry" in ending) return ending.retry;
      if (ending && "fail" in ending) turn.failure = replyIn(language, ending.forUser ?? ending.fail);
    } catch (error) {
      turn.failure = errorTextForUser(error, language);
    }
    turn.isOver = true;
  }

  /** Whether the turn is held to an answer, even one that it has. */
  function wantsAnswer({ call }: Turn): boolean {
    return !!(hooks.objectsTo?.("", call) || hooks.answer?.outcome(call));
  }

  function send({ sessionID, agent, model, system }: UserMessage, route: string, text: string, noReply?: true) {
    const body = {
      agent,
      model,
      variant: model.variant,
      system,
      noReply,
      parts: [{ type: "text", text, synthetic: true }],
    };
    return api<Message>(`POST /session/${sessionID}/${route}`, body);
  }

  return {
    config(config) {
      if (!command) return;
      // With a placeholder that no argument fills, OpenCode runs no !`command` that it finds in the arguments.
      (config.command ??= {})[command.name] = { description: command.description[language], template: "$999999" };
    },
    "command.execute.before"({ command: name, arguments: text }, { parts }) {
      if (name === command?.name) parts.splice(0, parts.length, { type: "text", text: `/${name} ${unquoted(text)}` });
    },
    async "chat.message"({ sessionID }, { message, parts }) {
      const own = parts.filter(({ synthetic, ignored }) => !synthetic && !ignored);
      if (own.length === 0) return;
      const call = await callFor(message);
      if (call.conversation.isSubagent) return;
      const turn: Turn = { prompt: message, call, text: "" };
      const running = turns.get(sessionID);
      turns.set(sessionID, turn);
      try {
        const added = await begin(turn, own.filter(({ type }) => type === "text"));
        // A command leaves a turn that is under way as it is.
        if (turn.isOver && running?.last) turns.set(sessionID, running);
        for (const part of added) if (part.text) parts.push(textPart(sessionID, message.id, part.text, part));
      } catch (error) {
        Object.assign(turn, { failure: errorTextForUser(error, language), isOver: true });
      }
    },
    async "experimental.text.complete"({ sessionID }, { text }) {
      const turn = turns.get(sessionID);
      if (!turn || turn.isOver || turn.last?.summary) return;
      turn.text += text;
      if (!turn.hold && hooks.objectsTo?.(turn.text, turn.call)) {
        turn.hold = (await send(turn.prompt, "message", "", true)).info.id;
      }
    },
    async "experimental.chat.messages.transform"(_, { messages }) {
      const turn = turns.get(messages[0]?.info.sessionID);
      if (!turn || turn.isOver) return;
      const at = messages.findIndex(({ info }) => info.id === turn.hold);
      const [reply, hold] = [messages[at - 1], messages[at]?.parts[0]];
      turn.hold = undefined;
      const hasFailed = "fail" in (hooks.answer?.outcome(turn.call) ?? {});
      // Not after a step with tool calls, or when the user has said more in the meantime.
      const hasStopped = reply?.info.role === "assistant" && !reply.parts.some(({ type }) => type === "tool");
      if (hasFailed || hasStopped) {
        const retry = await end(turn);
        if (retry && hold) await api(`PATCH ${routeOf(hold)}`, Object.assign(hold, { text: retry }));
        else if (!turn.failure) void api(`POST /session/${turn.prompt.sessionID}/abort`).catch(() => {});
      }
      turn.text = "";
    },
    // An error from here is the one that OpenCode shows as the turn's, with no request made.
    "chat.params"({ sessionID, agent }) {
      const turn = turns.get(sessionID);
      const failure = turn?.failure;
      if (!failure) return;
      // OpenCode tries again after an error with such words as "500". Word joiners hide them the second time.
      if (agent === turn.prompt.agent) turn.failure = [...failure].join("\u2060");
      throw new Error(failure);
    },
    async event({ event: { type, properties: { sessionID, info } } }) {
      const turn = turns.get(sessionID);
      if (!turn) return;
      if (type === "message.updated" && info?.role === "assistant") turn.last = info;
      if (type !== "session.idle") return;
      // Not after an error, an interruption or a refused permission.
      const hasStopped = !turn.isOver && !turn.last?.error && (turn.last?.finish ?? "tool-calls") !== "tool-calls";
      const wasOpen = !turn.isOver;
      turn.last = undefined;
      const retry = hasStopped ? await end(turn) : undefined;
      const isUnmet = hasStopped ? retry || turn.failure : wasOpen && wantsAnswer(turn);
      if (isUnmet && isScripted()) {
        console.error(turn.failure ?? ENDED_EARLY[language]);
        process.exitCode = 1;
      } else if (retry || (hasStopped && turn.failure)) await send(turn.prompt, "prompt_async", retry ?? "");
      else if (turns.get(sessionID) === turn) turns.delete(sessionID);
    },
  };
}

/** `opencode run` puts quotes around an argument that has a space. */
function unquoted(text: string): string {
  const inner = /^"([^]*)"$/.exec(text)?.[1];
  return inner?.includes(" ") && !/(?<!\\)"/.test(inner) ? inner.replaceAll('\\"', '"') : text;
}
