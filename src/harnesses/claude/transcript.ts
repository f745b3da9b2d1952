// What only a session's transcript tells. Claude Code writes it a moment late, and not before the first prompt.

import type { CatalogEntry } from "../../core/host.ts";
import { textAt } from "../../lib/homes.ts";
import { listAt, objectAt } from "../../lib/json-at.ts";
import { type Json, type JsonObject, tryParse } from "../../lib/json.ts";

/** The sessions in which its replies were given, oldest first. A fork begins with those of its origin. */
export function sessionsIn(transcript: string): Json[] {
  return entriesIn(transcript, /"requestSessionId"/).flatMap(({ requestSessionId }) => requestSessionId ?? []);
}

/** The tools last offered to the model. Those that it must search for first have only a name. */
export function toolsIn(transcript: string): CatalogEntry[] {
  const entries = entriesIn(transcript, /"(api-request-shape|deferred_tools_delta)"/);
  const tools = new Map<Json | undefined, Json>();
  for (const { attachment } of entries) {
    for (const name of listAt(attachment, "addedNames")) tools.set(name, "");
    for (const name of listAt(attachment, "removedNames")) tools.delete(name);
  }
  for (const tool of listAt(entries.findLast(({ shape }) => shape), "shape", "tools")) {
    const { name, description = "" } = objectAt(tool);
    if (name !== "DeferredToolPlaceholder") tools.set(name, description);
  }
  return [...tools].map(([name, description]) => ({ kind: "tool", name: `${name}`, description: `${description}` }));
}

function entriesIn(transcript: string, mark: RegExp): JsonObject[] {
  try {
    return textAt(transcript).split("\n").filter((line) => mark.test(line)).map((line) => objectAt(tryParse(line)));
  } catch {
    return [];
  }
}
