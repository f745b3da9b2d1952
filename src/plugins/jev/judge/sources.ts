// What `judge` is given: files, or JSON lines. Each is read only when its turn comes, so memory stays constant.

import type { Readable } from "node:stream";
import { namesManyFiles } from "../../../core/evidence/files.ts";
import { filesNamedBy } from "../../../core/evidence/folders.ts";
import { causeOf, Gathering } from "../../../core/evidence/gathering.ts";
import type { Call } from "../../../core/host.ts";
import { PluginError } from "../../../lib/errors.ts";
import { tryParseExact } from "../../../lib/exact-json.ts";
import { readText } from "../../../lib/files.ts";
import { isObject, type Json, type JsonObject } from "../../../lib/json.ts";
import { readLines } from "../../../lib/lines.ts";
import { MAX_REQUEST_BYTES, type Session } from "../session.ts";

const MAX_FILES = 100_000;

/** `name` starts the item's line of output. */
export type Source = { name: JsonObject } & ({ state: Json } | { error: PluginError });

/** The user named these, so they may lie outside the workspace. */
export async function* filesOf(operands: string[], call: Call, { door }: Session): AsyncGenerator<Source> {
  const guard = new Gathering(call, { maxBytes: MAX_REQUEST_BYTES, secretFiles: "refuse", door });
  for (const operand of operands) {
    let files = [operand];
    try {
      if (namesManyFiles(operand, call.workspace)) files = filesNamedBy(operand, guard.workspace, MAX_FILES);
    } catch (error) {
      yield unreadable({ file: operand }, causeOf(error));
      continue;
    }
    for (const file of files) {
      yield await guard.admit([file], () => Promise.resolve(readText(file, MAX_REQUEST_BYTES))).then(
        (state) => state.includes("\0") ? unreadable({ file }, "it is not text") : { name: { file }, state },
        (error) => unreadable({ file }, causeOf(error)),
      );
    }
  }
}

export async function* linesOf(input: Readable): AsyncGenerator<Source> {
  const unread: (string | undefined)[] = [];
  let [line, hasEnded] = [0, false];
  let failure: unknown;
  let wake = (): void => {};
  function take(text?: string): void {
    unread.push(text);
    input.pause();
    wake();
  }
  readLines(input, MAX_REQUEST_BYTES, { line: take, oversized: () => take() });
  for (const event of ["end", "error"]) {
    input.on(event, (error) => {
      [hasEnded, failure] = [true, error];
      wake();
    });
  }
  while (unread.length > 0 || !hasEnded) {
    if (unread.length === 0) {
      await new Promise<void>((resolve) => {
        wake = resolve;
        input.resume();
      });
    }
    for (const text of unread.splice(0)) {
      line++;
      if (text === undefined) yield unreadable({ line }, `it is larger than ${MAX_REQUEST_BYTES} bytes`);
      else if (text.trim()) yield sourceOf(text.trim(), line);
    }
  }
  if (failure) throw failure;
}

function sourceOf(text: string, line: number): Source {
  const state = tryParseExact(text);
  if (typeof state === "string" || Array.isArray(state)) return { name: { line }, state };
  if (!isObject(state)) return unreadable({ line }, "it is not a JSON string, object or list");
  return { name: state.id === undefined ? { line } : { line, id: state.id }, state };
}

function unreadable(name: JsonObject, cause: string): Source {
  return { name, error: new PluginError("unreadable", `Not sent: ${cause}. Correct it, or leave it out.`) };
}
