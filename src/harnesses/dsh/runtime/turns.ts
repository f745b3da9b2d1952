// Decides which agents get a supervisor, and passes DSH's turn events to it.

import type { Supervision } from "./answer-tool.ts";
import { lastCommandId } from "./command-state.ts";
import { type Attempt, isSubagent, languageListeners } from "./context.ts";
import type { Agent } from "./services.ts";
import { Supervisor } from "./supervisor.ts";
import { eventsOf, presetIdsOf } from "./versions.ts";

/** Returns what to call when the settings change. */
export function superviseTurns(shared: Supervision, attempt: Attempt): () => void {
  const { hooks, ctx, host } = shared;
  const supervisors = new Map<Agent, Supervisor>();
  const releasing = new Set<Promise<unknown>>();

  function release(agent: Agent): void {
    const supervisor = supervisors.get(agent);
    supervisors.delete(agent);
    const released = attempt("leave a conversation", () => supervisor?.dispose());
    releasing.add(released);
    void released.then(() => releasing.delete(released));
  }

  // A throw in one of these listeners would kill the run.
  function consider(agent: Agent): void {
    void attempt("watch a conversation", () => {
      release(agent);
      if (isSubagent(agent)) return;
      // A conversation that has used the command keeps it, whichever preset it moves to or is switched off.
      const inUse = lastCommandId(agent, hooks.command) !== undefined;
      if (inUse || presetIdsOf(ctx, agent).some((preset) => hooks.appliesToPreset?.(host, preset) ?? true)) {
        supervisors.set(agent, new Supervisor(shared, agent));
      }
    });
  }

  ctx.on("agent/created", ({ agent }) => consider(agent));
  ctx.on("agent/disposed", ({ agent }) => release(agent));
  ctx.on("session/event", (session, { type }) => {
    if (type !== "agent-preset/selected") return;
    const agent = ctx.get("agents")?.list().find((agent) => agent.session === session);
    if (agent) consider(agent);
  });
  ctx.on("agent/pre-step", async ({ agent, step, messages, signal }, next) => {
    const added = await supervisors.get(agent)?.beforeStep(step, messages, signal);
    const decision = await next();
    return added && decision.messages ? { ...decision, messages: [...decision.messages, added] } : decision;
  });
  ctx.on("agent/turn-stopping", ({ agent, signal }) => supervisors.get(agent)?.beforeStop(signal));
  ctx.effect(() => {
    const reword = (): void =>
      supervisors.forEach((one) => void attempt("offer its command", () => one.offerCommand()));
    languageListeners.add(reword);
    return () => void languageListeners.delete(reword);
  });
  // DSH 0.1 logs no `meta` for a program's calls, and would shorten an answer that only its card reads there.
  ctx.on("tools/code-dispatch-log", ({ name, content }, next) => name === hooks.answer?.replaces ? content : next(), {
    prepend: true,
  });
  // What is registered on an agent outlives the plugin, and a reload replays no `agent/created`.
  ctx.effect(() => async () => {
    [...supervisors.keys()].forEach(release);
    await Promise.all(releasing);
  });
  for (const agent of ctx.get("agents")?.list() ?? []) consider(agent);

  // DSH's New Session reuses a blank conversation, whose agent is older than the change.
  return () => {
    for (const agent of ctx.get("agents")?.list() ?? []) {
      if (!eventsOf(agent.session).some(({ type }) => type === "turn/start")) consider(agent);
    }
  };
}
