// Reads one piece of the evidence that a call names. Credentials are masked before any line is cut from its source.

import { PluginError, TooLargeError } from "../../lib/errors.ts";
import type { Call } from "../host.ts";
import { type Excerpt, excerptOf } from "./excerpt.ts";
import { namesManyFiles, readFile } from "./files.ts";
import { causeOf, Gathering, type ReadOptions } from "./gathering.ts";
import type { Evidence } from "./schema.ts";

/** Its title and text still go through the door with the rest of the request. */
export interface Piece {
  /** Such as `file "a.ts", lines 1-9`. */
  title: string;
  /** Such as `1-9`, for a part of one source. */
  range?: string;
  text: string;
  /** The kinds of thing already masked in `text`. */
  masked: string[];
  /** The files in it that exist to hold secrets. */
  secretFiles: string[];
  /** A clause for each file of a folder or diff that is not in it. `text` has them too. */
  leftOut: string[];
}

/** Throws `TooLargeError` past `maxBytes`, and otherwise `evidence_refused`. */
export async function readPiece(evidence: Evidence, call: Call, options: ReadOptions): Promise<Piece> {
  const { kind, source } = evidence;
  const name = kind.replace("_", " ") + (source && kind !== "text" ? ` ${JSON.stringify(source)}` : "");
  const into = new Gathering(call, options);
  const excerpt = await gather(evidence, into).catch((error) => {
    if (error instanceof TooLargeError) throw error;
    const step = 'Correct it, leave it out, or pass the lines that matter as {kind: "text", text}.';
    const message = `The ${name} cannot be used: ${causeOf(error)}. ${step}`;
    throw Object.assign(new PluginError("evidence_refused", message), { cause: error });
  });
  if (excerpt) into.add(excerpt.lines);
  const { lines, masked, secretFiles, leftOut } = into;
  const range = excerpt && kind !== "text" ? `${excerpt.first}-${excerpt.last}` : undefined;
  return {
    title: range ? `${name}, lines ${range}` : name,
    range,
    text: lines.join("\n"),
    masked: [...masked],
    secretFiles,
    leftOut,
  };
}

/** Gives the excerpt of a single source. Several files go straight `into` the gathering. */
async function gather(evidence: Evidence, into: Gathering): Promise<Excerpt | void> {
  const { kind, source = "", start_line: first = 1, end_line: last = Infinity } = evidence;
  const { call, door, options } = into;
  if (kind === "diff" || (kind === "file" && namesManyFiles(source, call.workspace))) {
    if (first > 1 || last < Infinity) throw new Error("a range of lines needs a single file");
    const add = kind === "diff" ? (await import("./diff.ts")).addDiff : (await import("./folders.ts")).addFiles;
    return await add(source, into);
  }
  if (kind === "file") return await into.admit([source], () => readFile(source, { first, last }, into));
  if (kind === "tool_result" && !call.reader) throw new Error("this harness does not share earlier results");
  const text = kind === "text" ? evidence.text : call.reader?.toolResult(source);
  if (text === undefined) throw new Error("this conversation has no text result with that call id");
  return excerptOf({ text }, { first, last }, door, options.maxBytes);
}
