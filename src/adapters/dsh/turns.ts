// Decides which agents get a supervisor, and passes DSH's turn events to it.

import type { FinalAnswerRule, Host, Plugin } from "../../host/types.ts";
import { isSubagent } from "./host.ts";
import type { Agent, Context } from "./services.ts";
import { lastCommandId, Supervisor } from "./supervisor.ts";
import { eventsOf } from "./versions.ts";

export type Attempt = (what: string, action: () => void) => void;

/** Returns what to call when the settings change. */
export function superviseTurns(
  plugin: Plugin,
  rule: FinalAnswerRule,
  ctx: Context,
  host: Host,
  attempt: Attempt,
): () => void {
  const supervisors = new Map<Agent, Supervisor>();

  function release(agent: Agent): void {
    supervisors.get(agent)?.dispose();
    supervisors.delete(agent);
  }

  // A throw in one of these listeners would kill the run.
  function consider(agent: Agent, resumed: boolean): void {
    attempt("watch a conversation", () => {
      release(agent);
      if (isSubagent(agent)) return;
      // Switching a preset off leaves the conversations that already use the command as they are.
      const inUse = resumed && lastCommandId(agent, rule.command.name) !== undefined;
      if (inUse || rule.appliesTo(host, ctx.get("agentPresets")?.composedPreset(agent.ctx))) {
        supervisors.set(agent, new Supervisor(plugin, rule, ctx, host, agent));
      }
    });
  }

  ctx.on("agent/created", ({ agent }) => consider(agent, true));
  ctx.on("agent/disposed", ({ agent }) => release(agent));
  ctx.on("session/event", (session, { type }) => {
    if (type !== "agent-preset/selected") return;
    const agent = ctx.get("agents")?.list().find((agent) => agent.session === session);
    if (agent) consider(agent, false);
  });
  ctx.on("agent/pre-step", ({ agent, step, messages }, next) => {
    supervisors.get(agent)?.beforeStep(step, messages);
    return next();
  });
  ctx.on("agent/turn-stopping", ({ agent }) => supervisors.get(agent)?.beforeStop());
  // What is registered on an agent outlives the plugin, and a reload replays no `agent/created`.
  ctx.effect(() => () => [...supervisors.keys()].forEach(release));
  for (const agent of ctx.get("agents")?.list() ?? []) consider(agent, true);

  // DSH's New Session reuses a blank conversation, whose agent is older than the change.
  return () => {
    for (const agent of ctx.get("agents")?.list() ?? []) {
      if (!eventsOf(agent.session).some(({ type }) => type === "turn/start")) consider(agent, true);
    }
  };
}
