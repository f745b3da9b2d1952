// Secrets whose values are known, and so are found in any surroundings.

import { Buffer } from "node:buffer";
import { classifyName, NAME_HINT } from "./names.ts";
import type { Kind, Span } from "./spans.ts";
import { isInvented, isPlaceholder, isSecretFor } from "./values.ts";

/**
 * A bare string is a plugin's own key. `kind` is undefined for what is no secret after all. Deciding that costs more
 * than searching does, so it waits until the value is found.
 */
export type Known = string | { value: string; kind(): Kind | undefined };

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

/** What a variable may hold of a secret, in each spelling that programs give it. */
export function knownFrom(name: string, content: string): Known[] {
  const inUrl = content.includes("@") ? URL_PASSWORD.exec(content)?.[1] : undefined;
  const [label, value] = inUrl ? ["password", inUrl] : [name, content.trim()];
  // PWD is the shell's working directory.
  if (!NAME_HINT.test(label) || label === "PWD" || value.length < MIN_LENGTH) return [];
  return [...new Set(spellingsOf(value))].map((spelling) => ({ value: spelling, kind: () => kindOf(label, value) }));
}

function kindOf(name: string, value: string): Kind | undefined {
  const label = classifyName(name);
  if (!label || COMMON.test(value) || ADDRESS.test(value)) return undefined;
  const isSecret = label.ambiguous ? value.length >= 12 && isInvented(value) : !isPlaceholder(value);
  return isSecret || isSecretFor(label, value, true) ? label.kind : undefined;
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
    const value = typeof one === "string" ? one : one.value;
    if (value.trim() === "" || !text.includes(value)) continue;
    const kind = typeof one === "string" ? "api key" : one.kind();
    if (!kind) continue;
    for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length)) {
      spans.push({ start, end: start + value.length, kind });
    }
  }
  return spans;
}
