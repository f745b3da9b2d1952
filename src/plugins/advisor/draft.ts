// The exact text that would be sent: composed, masked and measured.

import { TooLargeError } from "../../lib/errors.ts";
import { byteLength } from "../../lib/files.ts";
import { maskCredentials, maskPersonalData } from "../../lib/redact/index.ts";
import { fenced } from "../../lib/text.ts";

export interface Section {
  /** A field can be rewritten by the person; the others can only be dropped. */
  role: "field" | "evidence" | "history";
  title: string;
  text: string;
  /** The plugin fetched it, so the call does not show it. */
  isRead?: boolean;
}

export interface Masking {
  maxBytes: number;
  masksPersonalData: boolean;
  knownKeys: string[];
}

export interface Draft {
  sections: Section[];
  text: string;
  /** The kinds of thing that were masked. */
  masked: string[];
  /** The kinds of personal data that are still in the text. */
  exposed: string[];
}

export function compose(raw: Section[], { maxBytes, masksPersonalData, knownKeys }: Masking): Draft {
  // Before masking too, so that oversized input costs no scan.
  if (raw.reduce((sum, { text }) => sum + byteLength(text), 0) > maxBytes) throw tooLarge(maxBytes);
  const masked = new Set<string>();
  const exposed = new Set<string>();

  function mask(text: string): string {
    const credentials = maskCredentials(text, knownKeys);
    const personal = maskPersonalData(credentials.value);
    for (const kind of credentials.found) masked.add(kind);
    for (const kind of personal.found) (masksPersonalData ? masked : exposed).add(kind);
    return masksPersonalData ? personal.value : credentials.value;
  }

  const sections = raw.map((section) => ({ ...section, title: mask(section.title), text: mask(section.text) }));
  const text = sections.filter(({ role, text }) => role !== "field" || text.trim())
    .map(({ title, text }) => `## ${title}\n${fenced(text)}`).join("\n\n");
  if (byteLength(text) > maxBytes) throw tooLarge(maxBytes);
  return { sections, text, masked: [...masked], exposed: [...exposed] };
}

export function tooLarge(maxBytes: number): TooLargeError {
  return new TooLargeError(
    "context_too_large",
    `The request is over maxInputBytes (${maxBytes}), and is never cut short. Send less, or narrower line ranges.`,
  );
}
