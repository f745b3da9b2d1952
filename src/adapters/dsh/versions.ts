// Everything on the server side that differs between DSH versions, told apart by feature and never by number.

import { packageName } from "../../host/define.ts";
import type { StoredSettings } from "../../host/settings.ts";
import type { Plugin } from "../../host/types.ts";
import { namespaceSchema } from "./config.ts";
import type { Block, Context, Execution, Message, Session, SessionEvent, ToolResult } from "./services.ts";

interface NamespacedSettings {
  register?(namespace: string, schema: unknown, options: { base: StoredSettings }): { get(): StoredSettings };
}

/** Returns a reader of the live values: a settings namespace over the row until 0.1.7, then the row alone. */
export function liveSettings(plugin: Plugin, ctx: Context, config: StoredSettings): () => StoredSettings {
  const fromRow = (): StoredSettings =>
    Object.fromEntries(
      Object.entries(config)
        .map(([key, value]) => [key, isVolatile(value) ? value.get() : value])
        .filter(([, value]) => value !== undefined),
    );
  let read = fromRow;
  ctx.inject(["settings"], (scoped) => {
    const settings = scoped.settings as NamespacedSettings;
    const scope = settings.register?.(packageName(plugin), namespaceSchema(plugin.fields), { base: fromRow() });
    if (scope) read = () => scope.get();
  });
  return () => read();
}

function isVolatile(value: unknown): value is { get(): unknown } {
  return typeof (value as { get?: unknown } | null | undefined)?.get === "function";
}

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

/** By 0.1.7 the plain source `plugin` wedges the conversation; `plugin:<name>` works everywhere. */
export function messageFrom(name: string, text: string): Message {
  return {
    id: crypto.randomUUID(),
    role: "user",
    content: [{ type: "text", text }],
    source: { kind: `plugin:${name}` },
  };
}

/** Runs another tool from inside `parent`, under the agent's guards. By 0.2.3 `execute` takes a batch. */
export async function runNested(ctx: Context, parent: Execution, name: string, args: object): Promise<ToolResult> {
  const { agent, signal } = parent;
  const id = `${parent.callId}:${crypto.randomUUID()}`;
  if (!("setExecutor" in ctx.tools)) {
    const input = {
      name,
      arguments: args,
      callId: id,
      rootCallId: parent.rootCallId,
      parent: parent.token,
      agent,
      signal,
    };
    return await ctx.tools.execute(input) as ToolResult;
  }
  const calls = [{ type: "tool-call", id, name, arguments: JSON.stringify(args) }];
  const { results } = await ctx.tools.execute({ calls, agent, signal }) as { results: [{ result: ToolResult }] };
  return results[0].result;
}

/** Calls `changed` with each key whose value a save has changed. */
export function onSettingsChange(ctx: Context, read: () => StoredSettings, changed: (key: string) => void): void {
  let before: StoredSettings = {};
  const compare = (): void => {
    const [earlier, now] = [before, read()];
    before = now;
    for (const key of Object.keys({ ...earlier, ...now })) if (earlier[key] !== now[key]) changed(key);
  };
  ctx.inject(["settings"], (scoped) => {
    before = read();
    scoped.on("settings/updated", compare);
    // The only one from 0.1.7. Earlier versions send it too, but before the new values can be read.
    scoped.on("settings/document-updated", compare);
  });
}
