// The redactor: masks credentials and personal data in text that is about to leave the machine.

import { isObject, type Json } from "../json.ts";
import { findAssignments } from "./assignments.ts";
import { CONTEXT_RULES } from "./contexts.ts";
import { PERSONAL_RULES } from "./personal-data.ts";
import { findPrivateKeys } from "./private-keys.ts";
import { findByRules } from "./rules.ts";
import { maskSpans, type Redaction, type Span } from "./spans.ts";
import { VENDOR_RULES } from "./vendor-keys.ts";
import { classifyName } from "./names.ts";
import { isSecretFor } from "./values.ts";

export type { Redaction };

/** `known` holds exact secrets, which are masked wherever they stand. */
export function maskCredentials(text: string, known: readonly string[] = []): Redaction<string> {
  return maskSpans(text, (visible) => findCredentials(visible, known));
}

/** Masks within every string, and whole values under secret names. Keys and shape are kept. */
export function maskCredentialsInJson<T extends Json>(value: T, known: readonly string[] = []): Redaction<T> {
  const found: string[] = [];
  function visit(node: Json, key: string): Json {
    if (Array.isArray(node)) return node.map((item) => visit(item, key));
    // Unlike assignment, fromEntries makes __proto__ an ordinary key.
    if (isObject(node)) {
      return Object.fromEntries(Object.entries(node).map(([name, item]) => [name, visit(item, name)]));
    }
    if (typeof node !== "string") return node;
    const name = classifyName(key);
    const masked = maskSpans(node, (text) => [
      ...findCredentials(text, known),
      ...name && isSecretFor(name, text) ? [{ start: 0, end: text.length, kind: name.kind }] : [],
    ]);
    for (const kind of masked.found) found.push(kind);
    return masked.value;
  }
  return { value: visit(value, "") as T, found };
}

export function maskPersonalData(text: string): Redaction<string> {
  return maskSpans(text, (visible) => findByRules(PERSONAL_RULES, visible));
}

/** The surest finders come first, as theirs is the kind that a shared finding gets. */
function findCredentials(text: string, known: readonly string[]): Span[] {
  return [
    ...known.flatMap((secret) => findExact(text, secret)),
    ...findPrivateKeys(text),
    ...findByRules(VENDOR_RULES, text),
    ...findAssignments(text),
    ...findByRules(CONTEXT_RULES, text),
  ];
}

function findExact(text: string, secret: string): Span[] {
  const spans: Span[] = [];
  if (secret.trim() === "") return spans;
  for (let start = text.indexOf(secret); start >= 0; start = text.indexOf(secret, start + secret.length)) {
    spans.push({ start, end: start + secret.length, kind: "api key" });
  }
  return spans;
}
