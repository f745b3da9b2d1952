// A person's wording for failed calls. DSH's log holds only what the model was told, so it lies in a file under that
// text's digest, where a card finds it after a restart and in a fork.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { causeOf } from "../../../core/causes.ts";
import type { Host } from "../../../core/host.ts";
import { sha256 } from "../../../lib/digest.ts";
import { errorText, toPluginError } from "../../../lib/errors.ts";
import { writeAtomically } from "../../../lib/files.ts";
import type { Text } from "../../../lib/language.ts";
import type { Context } from "./services.ts";

export function keepWording(ctx: Context, host: Host, error: unknown): void {
  const failure = toPluginError(error);
  const cause = causeOf(failure);
  // An unknown cause only repeats the message, and the card may know its code better.
  if (!ctx.get("webServer") || (!failure.forUser && cause.en === failure.message)) return;
  try {
    writeAtomically(pathOf(host, errorText(error)), JSON.stringify(cause));
  } catch {
    // The card then goes by the code, and the call's own failure is the one to report.
  }
}

export function keptWording(host: Host, text: string): Text | undefined {
  const path = pathOf(host, text);
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
}

function pathOf(host: Host, text: string): string {
  return join(host.dataDir(), "wordings", `${sha256(text)}.json`);
}
