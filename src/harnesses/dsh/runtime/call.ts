// What DSH lends to one tool call or turn hook.

import type { Call, Conversation, Host } from "../../../core/host.ts";
import { readCatalog } from "./catalog.ts";
import { isSubagent } from "./context.ts";
import { createReader } from "./reader.ts";
import type { Agent, Context, Execution } from "./services.ts";
import { createUser } from "./user.ts";
import { folderOf } from "./versions.ts";

const conversations = new WeakMap<Agent, Conversation>();

export function conversationOf(agent: Agent): Conversation {
  const conversation = conversations.get(agent) ?? { id: agent.id, named: true, isSubagent: isSubagent(agent) };
  conversations.set(agent, conversation);
  return conversation;
}

export function agentCall(host: Host, ctx: Context, agent: Agent, signal: AbortSignal): Call {
  return {
    ...host,
    signal,
    conversation: conversationOf(agent),
    workspace: folderOf(ctx, agent),
    approvalBlockedReason: () => approvalBlockedReason(ctx, agent),
    catalog: (kinds) => readCatalog(ctx, agent, kinds),
  };
}

export function toolCall(host: Host, ctx: Context, execution: Execution, signal: AbortSignal): Call {
  const { agent, callId } = execution;
  if (!agent) return { ...host, signal, conversation: { id: "dsh", named: false } };
  return {
    ...agentCall(host, ctx, agent, signal),
    callId,
    user: createUser(ctx, agent, execution, signal),
    reader: createReader(ctx, agent, execution),
  };
}

function approvalBlockedReason(ctx: Context, agent: Agent): string | undefined {
  const approval = ctx.get("approval");
  const policy = approval?.overrideOf(agent.session) ?? approval?.config.policy;
  return policy === "never"
    ? "DSH's approval policy is never, as under full access. The user can choose another permission preset."
    : undefined;
}
