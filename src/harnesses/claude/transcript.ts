// What only a session's transcript tells. Claude Code writes it a moment late, and not before the first prompt.

import { basename, dirname, join } from "node:path";
import type { Origin } from "../../core/forks.ts";
import type { CatalogEntry } from "../../core/host.ts";
import { namesIn, textAt } from "../../lib/homes.ts";
import { listAt, objectAt } from "../../lib/json-at.ts";
import { type Json, type JsonObject, tryParse } from "../../lib/json.ts";
import { statIfAny } from "../../lib/optional-files.ts";

/**
 * Where the session was forked from, the nearest first, or undefined while that cannot be told. A fork begins with its
 * origin's entries, of which only the model's replies still name their session. So a later command of the plugin `name`
 * is looked for among the sessions that have saved something.
 */
export function originsOf(transcript: string, name: string, hasSaved: (id: string) => boolean): Origin[] | undefined {
  const own = basename(transcript, ".jsonl");
  const entries = entriesIn(transcript, new RegExp(`"requestSessionId"|"hookSource":"plugin:${name}"`));
  const copied = entries.filter(({ requestSessionId }) => requestSessionId !== own);
  if (entries.length === 0) return undefined;
  const { requestSessionId: lastSession, uuid, timestamp } = copied.at(-1) ?? {};
  const typedIn = uuid && !lastSession ? oldestWith(`${uuid}`, dirname(transcript), hasSaved) : undefined;
  const repliedIn = copied.findLast(({ requestSessionId }) => requestSessionId)?.requestSessionId;
  return [
    ...typedIn ? [{ id: typedIn, at: Date.parse(`${timestamp}`) }] : [],
    ...repliedIn ? [{ id: `${repliedIn}`, at: createdAt(transcript) || undefined }] : [],
  ];
}

function oldestWith(entryId: string, folder: string, isCandidate: (id: string) => boolean): string | undefined {
  const pathOf = (id: string): string => join(folder, `${id}.jsonl`);
  return namesIn(folder).map((name) => basename(name, ".jsonl")).filter(isCandidate)
    .sort((one, other) => createdAt(pathOf(one)) - createdAt(pathOf(other)))
    .find((id) => textAt(pathOf(id)).includes(entryId));
}

function createdAt(path: string): number {
  return statIfAny(path)?.birthtimeMs ?? 0;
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
