// What differs between DSH versions on the server side, told apart by feature and never by number.
// The two ways of keeping settings are in settings.ts.

import type {
  Agent,
  Block,
  Context,
  Execution,
  Message,
  Session,
  SessionEvent,
  Shown,
  ToolResult,
} from "./services.ts";

/** The first format of the log in which a message's source names its plugin in `kind`. */
export const NAMED_SOURCES_SINCE = 4;

/** `events` went in 0.1.2. */
export function eventsOf(session: Session): readonly SessionEvent[] {
  const log = session as { snapshotEvents?(): SessionEvent[]; events?: SessionEvent[] };
  return log.snapshotEvents?.() ?? log.events ?? [];
}

/** The blocks of the tool result that `event` records for `callId`, if it does. */
export function resultBlocks({ type, data }: SessionEvent, callId: string): Block[] | undefined {
  // Code Mode's event was renamed in 0.1.5.
  if (type === "tool/code-dispatch" || type === "tool/ptc-dispatch") {
    return data.subCallId === callId ? data.content : undefined;
  }
  if (type !== "tool/result" || data.message?.source.callId !== callId) return undefined;
  // By 0.1.7 the blocks have lost their wrapper.
  return data.message.content.flatMap((block) => block.type === "tool-result" ? block.content ?? [] : block);
}

/** The text with which the model has just stopped. Undefined if it stopped on a tool call. */
export function finalMessageOf(session: Session): string | undefined {
  const last = eventsOf(session).findLast(({ type }) => type === "assistant/message" || type === "turn/start");
  const blocks = last?.data.message?.content;
  if (!blocks || blocks.some(({ type }) => type === "tool-call")) return undefined;
  return blocks.map(({ type, text }) => type === "text" ? text : "").join("");
}

/** DSH 0.2 refuses the older source in a new log, and cannot open an older log that holds the newer one. */
export function sourceOf(name: string, logVersion: number): Message["source"] {
  return logVersion < NAMED_SOURCES_SINCE ? { kind: "plugin", plugin: name } : { kind: `plugin:${name}` };
}

/** `session` is the one whose log the message will go into, if any. */
export function messageFrom(name: string, text: string, session?: Session): Message {
  const source = sourceOf(name, session?.header.version ?? NAMED_SOURCES_SINCE);
  return { id: crypto.randomUUID(), role: "user", content: [{ type: "text", text }], source };
}

/** From 0.2 the model can move it. */
export function folderOf(ctx: Context, { session }: Agent): string | undefined {
  return ctx.get("workingDirectory")?.get(session) ?? session.header.cwd;
}

/** The ids by which the settings may know the agent's preset: 0.2 renamed `code` to `ptc`. */
export function presetIdsOf(ctx: Context, agent: Agent): (string | undefined)[] {
  const id = ctx.get("agentPresets")?.composedPreset(agent.ctx);
  return id === "ptc" ? [id, "code"] : [id];
}

/** `schemas` goes after 0.2.3-alpha.2. */
export function visibleTools({ tools }: Context, agent: Agent): readonly Shown[] {
  return tools.schemas?.(agent) ?? tools.getAll?.(agent) ?? [];
}

/**
 * Runs another tool from inside `parent`, under the agent's guards. By 0.2.3 `execute` takes a batch,
 * which has no `parent`, so that Code Mode may refuse the call there.
 */
export async function runNested(ctx: Context, parent: Execution, name: string, args: object): Promise<ToolResult> {
  const { agent, signal, rootCallId, token } = parent;
  const id = `${parent.callId}:${crypto.randomUUID()}`;
  if (!("setExecutor" in ctx.tools || "setRoot" in ctx.tools)) {
    const input = { name, arguments: args, callId: id, rootCallId, parent: token, agent, signal };
    return await ctx.tools.execute(input) as ToolResult;
  }
  const calls = [{ type: "tool-call", id, name, arguments: JSON.stringify(args) }];
  const { results } = await ctx.tools.execute({ calls, agent, signal }) as { results: [{ result: ToolResult }] };
  return results[0].result;
}
