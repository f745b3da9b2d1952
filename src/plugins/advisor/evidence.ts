// Reads the evidence that a request names: through the harness where it has a reader, else inside the workspace only.

import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { excerptOf } from "../../core/excerpt.ts";
import type { Call } from "../../core/host.ts";
import type { Excerpt } from "../../core/reader.ts";
import { messageOf, PluginError } from "../../lib/errors.ts";
import { hasCode, readText } from "../../lib/files.ts";
import { isInside } from "../../lib/same-file.ts";
import { type Section, tooLarge } from "./draft.ts";
import type { Evidence } from "./request.ts";

const MAX_FILE_BYTES = 16 * 1024 * 1024;
/** Text may be this many times the limit before its colours are stripped. */
const COLOUR_ALLOWANCE = 8;

export async function readEvidence(evidence: Evidence, call: Call, maxBytes: number): Promise<Section> {
  const { kind, source = "" } = evidence;
  const name = kind === "text" ? "text" : `${kind.replace("_", " ")} ${JSON.stringify(source)}`;
  const { firstLine, lines } = await readLines(evidence, call, maxBytes * COLOUR_ALLOWANCE).catch((error) => {
    const cause = hasCode(error, "ENOENT") ? "there is no such file" : messageOf(error).replace(/\.$/, "");
    const step = 'Correct it, leave it out, or pass the lines that matter as {kind: "text", text}.';
    throw new PluginError("evidence_refused", `The ${name} cannot be used: ${cause}. ${step}`);
  });
  const text = lines.join("\n");
  if (text.length > maxBytes * COLOUR_ALLOWANCE) throw tooLarge(maxBytes);
  const range = kind === "text" || lines.length === 0 ? "" : `, lines ${firstLine}-${firstLine + lines.length - 1}`;
  return {
    role: "evidence",
    title: `Evidence: ${name}${range}`,
    text: stripVTControlCharacters(text),
    isRead: kind !== "text",
  };
}

async function readLines(evidence: Evidence, call: Call, maxBytes: number): Promise<Excerpt> {
  const { kind, source = "", start_line: first = 1, end_line: last = Infinity } = evidence;
  if (kind === "text") return excerptOf(evidence.text ?? "", first, last);
  if (kind === "tool_result") {
    if (!call.reader) throw new Error("this harness does not share earlier results");
    const text = call.reader.toolResult(source);
    if (text === undefined) throw new Error("this conversation has no text result with that call id");
    return excerptOf(text, first, last);
  }
  const excerpt = await call.reader?.file(source, first, last, maxBytes);
  if (excerpt) return excerpt;
  const text = readText(insideWorkspace(source, call.workspace), MAX_FILE_BYTES);
  if (text.includes("\0")) throw new Error("it is binary or not UTF-8 text (save it as UTF-8)");
  return excerptOf(text, first, last);
}

function insideWorkspace(source: string, workspace: string | undefined): string {
  if (!workspace) throw new Error("the harness did not say which folder is the workspace");
  const path = realpathSync(resolve(workspace, source));
  if (!isInside(workspace, path)) throw new Error("it is outside the workspace");
  return path;
}
