// `claude -p` shows nothing that a hook says, except the stderr of a command that fails at the session's end. So what a
// script must hear waits in a file for that command.

import { join } from "node:path";
import type { Invocation, Output } from "../../core/command.ts";
import type { Host } from "../../core/host.ts";
import { MAX_MESSAGE_BYTES } from "../../core/invoke.ts";
import { discardFile, writeAtomically } from "../../lib/files.ts";
import { objectAt } from "../../lib/json-at.ts";
import { tryParse } from "../../lib/json.ts";
import { textIfAny } from "../../lib/optional-files.ts";

export function keepUnshown(host: Host, session: string, text: string): void {
  if (host.env("CLAUDE_CODE_ENTRYPOINT") !== "sdk-cli") return;
  try {
    const kept = textIfAny(pathOf(host, session));
    if (!kept.includes(text)) writeAtomically(pathOf(host, session), `${kept}${text}\n`);
  } catch {
    // A full or read-only home must not stop the run.
  }
}

/** The hook's input is on stdin. */
export async function printUnshown({ host }: Invocation): Promise<Output> {
  const { readStdin } = await import("../../lib/stdin.ts");
  const path = pathOf(host, `${objectAt(tryParse(await readStdin(MAX_MESSAGE_BYTES))).session_id}`);
  const text = textIfAny(path).trimEnd();
  discardFile(path);
  if (text) console.error(text);
  return { text: "", failed: !!text };
}

function pathOf(host: Host, session: string): string {
  return join(host.dataDir(), "runs", `${encodeURIComponent(session)}.txt`);
}
