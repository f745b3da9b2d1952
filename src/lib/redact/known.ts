// Secrets whose values are known, and so are found in any surroundings.

import { Buffer } from "node:buffer";
import { classifyName } from "./names.ts";
import type { Kind, Span } from "./spans.ts";
import { isInvented, isPlaceholder, isSecretFor } from "./values.ts";

/** A bare string is a plugin's own key. */
export type Known = string | { value: string; kind: Kind };

const MIN_LENGTH = 8;
/** Masking these would hide ordinary words and numbers all over a text. */
const COMMON =
  /^(?:[A-Z]?[a-z]{1,10}|\d{1,9}|(?:[_-]?(?:pass(?:word)?|secret|admin|root|postgres(?:ql)?|mysql|minio|elasticsearch|test(?:ing)?|dev(?:elopment)?|local|qwerty|key|token))+[\d!]{0,6})$/;
const ADDRESS = /^(?:https?:\/\/|[A-Z]:\\)|\.(?:json|pem|key)$/;
const URL_PASSWORD = /:\/\/[^\s:/]*:([^\s/]+)@/;

/** A plugin's own key as a known secret. Local servers take a stand-in such as "ollama", which is just a word. */
export function knownSecrets(key: string | undefined): string[] {
  return key && key.length >= MIN_LENGTH ? [key] : [];
}

/** The secret that a variable holds, if it holds one, in each spelling that programs give it. */
export function knownFrom(name: string, content: string): Known[] {
  const inUrl = URL_PASSWORD.exec(content)?.[1];
  const label = classifyName(inUrl ? "password" : name);
  const value = inUrl ?? content.trim();
  // PWD is the shell's working directory.
  if (!label || name === "PWD" || value.length < MIN_LENGTH || COMMON.test(value) || ADDRESS.test(value)) return [];
  const isSecret = label.ambiguous ? value.length >= 12 && isInvented(value) : !isPlaceholder(value);
  if (!isSecret && !isSecretFor(label, value, true)) return [];
  return [...new Set(spellingsOf(value))].map((spelling) => ({ value: spelling, kind: label.kind }));
}

function spellingsOf(value: string): string[] {
  const bytes = Buffer.from(value);
  // Inside longer base64, such as a Basic header, the value starts at one of three offsets in a group.
  const inBase64 = [0, 1, 2].map((skip) => bytes.toString("base64", skip, bytes.length - (bytes.length - skip) % 3));
  return [
    value,
    JSON.stringify(value).slice(1, -1),
    encodeURIComponent(value.toWellFormed()),
    bytes.toString("hex"),
    bytes.toString("base64"),
    ...inBase64,
  ];
}

export function findKnown(text: string, known: readonly Known[]): Span[] {
  const spans: Span[] = [];
  for (const one of known) {
    const { value, kind } = typeof one === "string" ? { value: one, kind: "api key" as const } : one;
    if (value.trim() === "") continue;
    for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length)) {
      spans.push({ start, end: start + value.length, kind });
    }
  }
  return spans;
}
