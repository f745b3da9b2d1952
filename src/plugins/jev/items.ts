// The items of `jev_rank`, each as a name and a text.

import { namesManyFiles } from "../../core/evidence/files.ts";
import { filesNamedBy } from "../../core/evidence/folders.ts";
import { causeOf } from "../../core/evidence/gathering.ts";
import { readPiece } from "../../core/evidence/read.ts";
import type { Call } from "../../core/host.ts";
import { invalidArguments } from "../../core/invoke.ts";
import { PluginError, TooLargeError } from "../../lib/errors.ts";
import { byteLength } from "../../lib/files.ts";
import { assertMaySendFiles, MAX_EVIDENCE_BYTES } from "./evidence.ts";
import type { Session } from "./session.ts";
import type { Settings } from "./settings.ts";

/** What TypeSafe's 250,000 tokens a second get through within the deadline. */
const MAX_TOTAL_BYTES = 16 * 1024 * 1024;

export type GivenItem = string | { file: string } | { name?: string | number | null; text: string };

/** It has a `text` until something is `wrong` with it, and then a `probability`. */
export interface Item {
  name: string;
  text?: string;
  wrong?: string;
  probability?: number;
}

export async function readItems(
  given: GivenItem[],
  most: number,
  call: Call<Settings>,
  session: Session,
): Promise<Item[]> {
  if (given.some((item) => typeof item === "object" && "file" in item)) assertMaySendFiles(call);
  const items: Item[] = [];
  const files = new Set<string>();
  let bytes = 0;
  function add(item: Item): void {
    if (items.push(item) > most) throw invalidArguments([`items name more than ${most} texts and files`]);
    if ((bytes += byteLength(item.text ?? "")) <= MAX_TOTAL_BYTES) return;
    throw new PluginError("request_too_large", `The items are over ${MAX_TOTAL_BYTES} bytes. Rank fewer at a time.`);
  }

  for (const [index, item] of given.entries()) {
    if (typeof item === "string") add({ name: `${index}`, text: item });
    else if ("text" in item) add({ name: `${item.name ?? index}`, text: item.text });
    else {
      for (const path of pathsOf(item.file, most, call)) {
        if (!files.has(path)) add(await readFile(path, call, session));
        files.add(path);
      }
    }
  }
  return items;
}

function pathsOf(source: string, most: number, { workspace }: Call): string[] {
  try {
    return workspace && namesManyFiles(source, workspace) ? filesNamedBy(source, workspace, most) : [source];
  } catch (error) {
    throw new PluginError(
      "evidence_refused",
      `${JSON.stringify(source)} cannot be used: ${causeOf(error)}. Correct it.`,
    );
  }
}

async function readFile(name: string, call: Call, { door }: Session): Promise<Item> {
  try {
    const options = { maxBytes: MAX_EVIDENCE_BYTES, secretFiles: "refuse", door } as const;
    const { text } = await readPiece({ kind: "file", source: name }, call, options);
    return { name, text: `${name}\n${text}` };
  } catch (error) {
    call.signal.throwIfAborted();
    return {
      name,
      wrong: error instanceof TooLargeError ? "it is too long" : causeOf((error as Error).cause ?? error),
    };
  }
}
