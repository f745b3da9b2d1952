// What a hook's input leaves out about its thread, from the first line of the thread's transcript.

import { Buffer } from "node:buffer";
import { closeSync, openSync, readSync } from "node:fs";
import { isObject, tryParse } from "../../lib/json.ts";

/** That line carries the base instructions, some 22 KB. */
const HEAD_BYTES = 256 * 1024;

/** The id of the thread that this one was forked from. An ephemeral thread has no transcript. */
export function forkedFrom(path: string): string | undefined {
  try {
    const [file, head] = [openSync(path, "r"), Buffer.alloc(HEAD_BYTES)];
    readSync(file, head);
    closeSync(file);
    const meta = tryParse(head.toString("utf8", 0, head.indexOf("\n")));
    const id = isObject(meta) && isObject(meta.payload) ? meta.payload.forked_from_id : undefined;
    return typeof id === "string" ? id : undefined;
  } catch {
    return undefined;
  }
}
