// Asking the person, through an MCP form.

import { type Approval, type ApprovalRequest, quoted, type Room, type User } from "../core/user.ts";
import { untilAborted, withDeadline } from "../lib/abort.ts";
import { isObject, type Json } from "../lib/json.ts";
import { clip, visible } from "../lib/text.ts";
import type { RequestContext, Server } from "./connection.ts";
import { withTextList } from "./text-list.ts";

/** Some clients offer forms and never show them. */
const PATIENCE_MS = 5 * 60_000;

// A form with no field is accepted unseen by some clients under full access, and Enter takes the first option.
const FORM = {
  type: "object",
  properties: { decision: { type: "string", title: "Decision", enum: ["deny", "send"] } },
  required: ["decision"],
};

export function createUser(server: Server, { client, signal }: RequestContext, room?: Room): User | undefined {
  const offered = isObject(client.capabilities) ? client.capabilities.elicitation : undefined;
  if (!isObject(offered) || (offered.url && !offered.form)) return undefined;
  return {
    language: "en",
    approve(request) {
      const params = room?.listColumns
        ? withTextList(FORM, request, room as Required<Room>)
        : { message: messageFor(request, room), requestedSchema: FORM };
      const reply = server.request({ method: "elicitation/create", params }) as Promise<Json>;
      return withDeadline(signal, PATIENCE_MS, (waiting) =>
        untilAborted(waiting, reply).then(toApproval, (error) => {
          if (waiting.aborted) return "unanswered";
          throw error;
        }));
    },
  };
}

/** The first three lines hold the essentials, since terminals clip. */
function messageFor({ brief, text, textFile }: ApprovalRequest, room: Room | undefined): string {
  const head = [...brief, `Full text: ${textFile}`].map((line) => visible(line.replace(/\s*\n\s*/g, " ")));
  const body = quoted(visible(text));
  return [...head, ...(room ? excerpt(body, head, room) : body)].join("\n");
}

/** As much of `body` as leaves the choices on the screen. It says so when that is not all. */
function excerpt(body: string[], head: string[], { columns, rows }: Room): string[] {
  // Wide characters take two columns, and wrapping at words may waste a row.
  function rowsOf(line: string): number {
    const width = line.replace(/[\u2e80-\uffff]/g, "..").replaceAll("\t", "    ").length;
    return width <= columns ? 1 : Math.ceil(width / columns) + 1;
  }
  const heightOf = (lines: string[]): number => lines.reduce((sum, line) => sum + rowsOf(line), 0);
  const free = rows - heightOf(head);
  if (heightOf(body) <= free) return body;
  const start = body.slice(0, Math.max(0, free - 1))
    .map((line) =>
      rowsOf(line) === 1 ? line : clip(line, rowsOf(line.slice(0, columns - 1)) === 1 ? columns - 1 : columns / 4)
    );
  return [...start, "Only the start is shown here. Read the file before you send."];
}

function toApproval(reply: Json): Approval {
  if (!isObject(reply)) return "unanswered";
  if (reply.action === "decline") return "declined";
  const decision = reply.action === "accept" && isObject(reply.content) ? reply.content.decision : undefined;
  return decision === "send" || decision === "deny" ? decision : "unanswered";
}
