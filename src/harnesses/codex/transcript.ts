// What a hook's input leaves out about its thread, from the first line of the thread's transcript.

import { Buffer } from "node:buffer";
import { closeSync, openSync, readdirSync, readSync } from "node:fs";
import { basename, join } from "node:path";
import type { Origin } from "../../core/forks.ts";
import { objectAt } from "../../lib/json-at.ts";
import { type JsonObject, tryParse } from "../../lib/json.ts";

/** That line carries the base instructions, some 22 KB. */
const HEAD_BYTES = 256 * 1024;

/** The thread that this one was forked from, then that one's origin. An ephemeral thread has no transcript. */
export function* originsOf(transcript: string): Generator<Origin> {
  const seen = new Set<string>();
  for (let path = transcript;;) {
    const { forked_from_id: id, timestamp } = metaOf(path);
    if (typeof id !== "string" || seen.has(id)) return;
    seen.add(id);
    yield { id, at: Date.parse(`${timestamp}`) || undefined };
    path = transcriptOf(id, transcript);
  }
}

function metaOf(path: string): JsonObject {
  try {
    const [file, head] = [openSync(path, "r"), Buffer.alloc(HEAD_BYTES)];
    readSync(file, head);
    closeSync(file);
    return objectAt(tryParse(head.toString("utf8", 0, head.indexOf("\n"))), "payload");
  } catch {
    return {};
  }
}

/** They lie in folders by year, month and day. Empty if there is none. */
function transcriptOf(id: string, another: string): string {
  try {
    const root = join(another, "../../../..");
    const names = basename(root) === "sessions" ? readdirSync(root, { recursive: true, encoding: "utf8" }) : [];
    const name = names.find((name) => name.endsWith(`${id}.jsonl`));
    return name ? join(root, name) : "";
  } catch {
    return "";
  }
}
