// What DSH lends to one tool call.

import type { Call, Host } from "../../../core/types.ts";
import { readCatalog } from "./catalog.ts";
import { isSubagent } from "./host.ts";
import { createPerson } from "./user.ts";
import { createReader } from "./reader.ts";
import type { Agent, Context, Execution } from "./services.ts";
import { folderOf } from "./versions.ts";

export function createCall(host: Host, ctx: Context, execution: Execution, signal: AbortSignal): Call {
  const { agent, callId } = execution;
  if (!agent) return { ...host, signal, conversation: { id: "dsh", named: false } };
  return {
    ...host,
    signal,
    callId,
    conversation: { id: agent.id, named: true },
    workspace: folderOf(ctx, agent),
    veto: () => vetoFor(ctx, agent),
    catalog: (kinds) => readCatalog(ctx, agent, kinds),
    person: createPerson(ctx, agent, execution, signal),
    reader: createReader(ctx, agent, execution),
  };
}

function vetoFor(ctx: Context, agent: Agent): string | undefined {
  if (isSubagent(agent)) return "A subagent may not do this. Report to the main agent instead.";
  const approval = ctx.get("approval");
  const policy = approval?.overrideOf(agent.session) ?? approval?.config.policy;
  return policy === "never"
    ? "DSH's approval policy is never, as under full access. The user can choose another permission preset."
    : undefined;
}
