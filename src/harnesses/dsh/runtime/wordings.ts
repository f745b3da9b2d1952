// A person's wording for what the model was told. DSH's log holds only the model's text, so the wording lies in a file
// under that text's digest, where a card finds it after a restart and in a fork.

import { readdirSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { knownCauseOf } from "../../../core/causes.ts";
import type { Host } from "../../../core/host.ts";
import { sha256 } from "../../../lib/digest.ts";
import { errorText } from "../../../lib/errors.ts";
import { discardFile, writeAtomically } from "../../../lib/files.ts";
import { tryParse } from "../../../lib/json.ts";
import type { Text } from "../../../lib/language.ts";
import { statIfAny, textIfAny } from "../../../lib/optional-files.ts";

/** A card whose wording has gone still has its general words, and the model's text. */
export const MAX_WORDINGS = 1000;

export function keepWording(dataDir: string, told: string, forUser: Text | undefined): void {
  if (!forUser) return;
  const [path, content] = [pathOf(dataDir, told), JSON.stringify(forUser)];
  try {
    if (textIfAny(path) === content) return utimesSync(path, new Date(), new Date());
    writeAtomically(path, content);
    prune(dirname(path));
  } catch {
    // The call's own outcome is the one to report.
  }
}

export function keepFailure(host: Host, error: unknown): void {
  host.keepWording?.(errorText(error), knownCauseOf(error));
}

export function keptWording(dataDir: string, told: string): Text | undefined {
  return tryParse(textIfAny(pathOf(dataDir, told))) as Text | undefined;
}

/** Drops those that have not come up for longest. */
function prune(folder: string): void {
  const names = readdirSync(folder);
  if (names.length <= MAX_WORDINGS) return;
  const files = names.map((name) => join(folder, name)).map((path) => ({ path, at: statIfAny(path)?.mtimeMs ?? 0 }));
  for (const { path } of files.sort((a, b) => b.at - a.at).slice(MAX_WORDINGS)) discardFile(path);
}

function pathOf(dataDir: string, told: string): string {
  return join(dataDir, "wordings", `${sha256(told)}.json`);
}
