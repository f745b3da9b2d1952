// Reads what the model names. Jev asks nobody before it sends, so files go only once the user has allowed that.

import { type Piece, readPiece } from "../../core/evidence/read.ts";
import type { Evidence } from "../../core/evidence/schema.ts";
import type { Call } from "../../core/host.ts";
import { PluginError } from "../../lib/errors.ts";
import { byteLength } from "../../lib/files.ts";
import type { Session } from "./session.ts";
import { fields, type Settings } from "./settings.ts";

/** As the advisor's default, and about what Jev reads of English. */
export const MAX_EVIDENCE_BYTES = 128 * 1024;

export function assertMaySendFiles(call: Call<Settings>): void {
  if (call.settings().sendFiles) return;
  const { en, zh } = fields.sendFiles.label;
  const step = call.howToSet("sendFiles", "true");
  throw new PluginError(
    "files_not_allowed",
    `Nothing was sent: files and diffs go to Jev only while sendFiles is on. The user (not you) can ${step}.`,
    {
      en: `Nothing was sent: "${en}" is off. To allow files and diffs, switch it on in Jev's settings.`,
      zh: `未发送任何内容：“${zh}”未开启。如需发送文件和差异，请在 Jev 的设置中开启它。`,
    },
  );
}

export async function readEvidence(evidence: Evidence[], call: Call<Settings>, session: Session): Promise<Piece[]> {
  if (evidence.some(({ kind }) => kind === "file" || kind === "diff")) assertMaySendFiles(call);
  const pieces: Piece[] = [];
  let maxBytes = MAX_EVIDENCE_BYTES;
  for (const one of evidence) {
    const piece = await readPiece(one, call, { maxBytes, secretFiles: "refuse", door: session.door });
    maxBytes -= byteLength(piece.text);
    pieces.push(piece);
  }
  return pieces;
}
