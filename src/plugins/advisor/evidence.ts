// A piece of evidence as a section of the request.

import { readPiece } from "../../core/evidence/read.ts";
import type { Call } from "../../core/host.ts";
import { TooLargeError } from "../../lib/errors.ts";
import { HOLDS_SECRETS, type Section, tooLarge } from "./draft.ts";
import type { Evidence } from "./request.ts";

export async function readEvidence(evidence: Evidence, call: Call, maxBytes: number): Promise<Section> {
  const { title, text, masked, secretFiles } = await readPiece(evidence, call, { maxBytes, secretFiles: "report" })
    .catch((error) => {
      throw error instanceof TooLargeError ? tooLarge(maxBytes) : error;
    });
  return {
    role: "evidence",
    title: `Evidence: ${title}${secretFiles.length > 0 ? HOLDS_SECRETS : ""}`,
    text,
    isRead: evidence.kind !== "text",
    masked,
  };
}
