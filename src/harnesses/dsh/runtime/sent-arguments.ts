// A call's arguments as the model wrote them. DSH hands a tool parsed ones, whose numbers are rounded.

import { parseExact, roundNumbers, stringifyExact, tryParseExact } from "../../../lib/exact-json.ts";
import type { Agent, Context, Dispose, Execution, StreamChunk } from "./services.ts";
import { eventsOf } from "./versions.ts";

/** By call id, the text of the calls that the log holds with plain zeros. */
const respelt = new WeakMap<Agent, Map<string, string>>();

/** A call that a program made has no text, so its numbers stay plain. */
export function sentArguments(parsed: unknown, { agent, callId }: Execution): unknown {
  if (!agent || typeof parsed === "string") return parsed;
  const text = respelt.get(agent)?.get(callId) ??
    eventsOf(agent.session).findLast(({ type, data }) => type === "tool/call" && data.callId === callId)?.data
      .arguments;
  const exact = text ? tryParseExact(text) : undefined;
  // Another plugin may have changed them since.
  return JSON.stringify(exact) === JSON.stringify(parsed) ? exact : parsed;
}

/** DSH refuses a call that holds -0 before any tool sees it, so it is given 0 there. */
export function allowNegativeZero(ctx: Context, agent: Agent, tool: string): Dispose {
  const texts = new Map<string, string>();
  respelt.set(agent, texts);
  function respell(chunk: StreamChunk): StreamChunk {
    const { block } = chunk;
    if (block?.type !== "tool-call" || block.name !== tool) return chunk;
    texts.delete(block.id);
    try {
      if (!/-0(\.0+)?(?![.\d])/.test(block.arguments)) return chunk;
      const plain = roundNumbers(parseExact(block.arguments), (number) => Number(number) === 0);
      texts.set(block.id, block.arguments);
      return { ...chunk, block: { ...block, arguments: stringifyExact(plain) } };
    } catch {
      return chunk;
    }
  }
  async function* respellAll(chunks: AsyncIterable<StreamChunk>): AsyncIterable<StreamChunk> {
    for await (const chunk of chunks) yield respell(chunk);
  }
  return ctx.on("llm/stream", ({ sessionId }, next) => sessionId === agent.id ? respellAll(next()) : next());
}
