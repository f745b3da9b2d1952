// A piece of evidence as a section of the request.

import type { Door } from "../../core/door.ts";
import { readPiece } from "../../core/evidence/read.ts";
import type { Call } from "../../core/host.ts";
import { TooLargeError } from "../../lib/errors.ts";
import { HOLDS_SECRETS, type Section, tooLarge } from "./draft.ts";
import type { Evidence } from "./request.ts";

const KINDS = { text: "文本", file: "文件", diff: "改动", tool_result: "工具结果" };

export async function readEvidence(evidence: Evidence, call: Call, maxBytes: number, door: Door): Promise<Section> {
  const { title, range, text, masked, secretFiles } = await readPiece(evidence, call, {
    maxBytes,
    secretFiles: "report",
    door,
  })
    .catch((error) => {
      throw error instanceof TooLargeError ? tooLarge(maxBytes) : error;
    });
  const { kind, source } = evidence;
  const named = KINDS[kind] + (source && kind !== "text" ? ` ${JSON.stringify(source)}` : "");
  return {
    role: "evidence",
    title: `Evidence: ${title}${secretFiles.length > 0 ? HOLDS_SECRETS : ""}`,
    zh: named + (range ? `，第 ${range} 行` : "") + (secretFiles.length > 0 ? "（含机密文件）" : ""),
    text,
    isRead: evidence.kind !== "text",
    masked,
  };
}
