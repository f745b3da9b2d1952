// The exact text that would be sent: composed, masked and measured.

import { Door } from "../../core/door.ts";
import { TooLargeError } from "../../lib/errors.ts";
import { byteLength } from "../../lib/files.ts";
import { fenced } from "../../lib/text.ts";

export interface Section {
  /** A field can be rewritten by the person; the others can only be dropped. */
  role: "field" | "evidence" | "history";
  title: string;
  /** The title for a Chinese reader. The request itself has the English one. */
  zh?: string;
  text: string;
  /** The plugin fetched it, so the call does not show it. */
  isRead?: boolean;
  /** The kinds of thing that were masked as it was read. */
  masked?: string[];
}

export interface Masking {
  maxBytes: number;
  masksPersonalData: boolean;
  knownKeys: string[];
  workspace?: string;
}

export interface Draft {
  sections: Section[];
  text: string;
  /** The kinds of thing that were masked. */
  masked: string[];
  /** What is still in the text and needs a person: kinds of personal data, or a file of secrets. */
  exposed: string[];
}

/** Ends the title of such evidence. Being in the text, it still holds when a follow-up repeats that text. */
export const HOLDS_SECRETS = " (includes a file of secrets)";

export function compose(raw: Section[], { maxBytes, masksPersonalData, knownKeys, workspace }: Masking): Draft {
  // Before masking too, so that oversized input costs no scan.
  if (raw.filter(isNew).reduce((sum, { text }) => sum + byteLength(text), 0) > maxBytes) throw tooLarge(maxBytes);
  const door = new Door({ workspace, keys: knownKeys, personalData: masksPersonalData ? "mask" : "report" });
  const sections = raw.map((section) => ({
    ...section,
    title: door.text(section.title),
    zh: section.zh && door.text(section.zh),
    text: door.text(section.text),
  }));
  if (byteLength(render(sections.filter(isNew))) > maxBytes) throw tooLarge(maxBytes);
  return {
    sections,
    text: render(sections),
    masked: [...new Set([...sections.flatMap(({ masked = [] }) => masked), ...door.masked])],
    exposed: [...door.exposed, ...sections.some(hasSecretFile) ? ["the rest of a file of secrets"] : []],
  };
}

/** A follow-up's history was measured when it was first sent. */
function isNew({ role }: Section): boolean {
  return role !== "history";
}

function hasSecretFile({ role, title, text }: Section): boolean {
  return role === "history" ? text.includes(`${HOLDS_SECRETS}\n`) : title.endsWith(HOLDS_SECRETS);
}

function render(sections: Section[]): string {
  return sections.filter(({ role, text }) => role !== "field" || text.trim())
    .map(({ title, text }) => `## ${title}\n${fenced(text)}`).join("\n\n");
}

export function tooLarge(maxBytes: number): TooLargeError {
  return new TooLargeError(
    "context_too_large",
    `The request is over maxInputBytes (${maxBytes}), and is never cut short. Send less: fewer files, or narrower line ranges.`,
  );
}
