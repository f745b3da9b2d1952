// Asking the person, through an MCP form.

import type { Approval, ApprovalRequest, User } from "../core/user.ts";
import { untilAborted, withDeadline } from "../lib/abort.ts";
import { isObject, type Json } from "../lib/json.ts";
import { visible } from "../lib/text.ts";
import type { RequestContext, Server } from "./connection.ts";

/** Some clients offer forms and never show them. */
const PATIENCE_MS = 5 * 60_000;

// A form with no field is accepted unseen by some clients under full access, and Enter takes the first option.
const FORM = {
  type: "object",
  properties: { decision: { type: "string", title: "Decision", enum: ["deny", "send"] } },
  required: ["decision"],
};

export function createUser(server: Server, { client, signal }: RequestContext): User | undefined {
  const offered = isObject(client.capabilities) ? client.capabilities.elicitation : undefined;
  if (!isObject(offered) || (offered.url && !offered.form)) return undefined;
  return {
    language: "en",
    approve(request) {
      const params = { message: messageFor(request), requestedSchema: FORM };
      const reply = server.request({ method: "elicitation/create", params }) as Promise<Json>;
      return withDeadline(signal, PATIENCE_MS, (waiting) =>
        untilAborted(waiting, reply).then(toApproval, (error) => {
          if (waiting.aborted) return "unanswered";
          throw error;
        }));
    },
  };
}

/** The essentials lead, since terminals clip. The margin keeps the text from passing as the prompt's own. */
function messageFor({ question, facts, text, textFile }: ApprovalRequest): string {
  return visible(
    [question, ...facts, `Full text: ${textFile}`, "", ...text.split("\n").map((line) => `│ ${line}`)].join("\n"),
  );
}

function toApproval(reply: Json): Approval {
  if (!isObject(reply)) return "unanswered";
  if (reply.action === "decline") return "declined";
  const decision = reply.action === "accept" && isObject(reply.content) ? reply.content.decision : undefined;
  return decision === "send" || decision === "deny" ? decision : "unanswered";
}
