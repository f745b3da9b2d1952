// The redactor: masks credentials and personal data in text that is about to leave the machine.

import { isObject, type Json } from "../json.ts";
import { findAssignments } from "./assignments.ts";
import { CONTEXT_RULES } from "./contexts.ts";
import { findCookies } from "./cookies.ts";
import { classifyName } from "./names.ts";
import { PERSONAL_RULES } from "./personal-data.ts";
import { findPrivateKeys } from "./private-keys.ts";
import { PROSE_RULES } from "./prose.ts";
import { findByRules } from "./rules.ts";
import { maskSpans, type Redaction, type Span } from "./spans.ts";
import { isSecretFor } from "./values.ts";
import { VENDOR_RULES } from "./vendor-keys.ts";

export type { Redaction };

/** A plugin's own key as a known secret. Local servers take a stand-in such as "ollama", which is just a word. */
export function knownSecrets(key: string | undefined): string[] {
  return key && key.length >= 8 ? [key] : [];
}

/** `known` holds exact secrets, which are masked wherever they stand. */
export function maskCredentials(text: string, known: readonly string[] = []): Redaction<string> {
  return maskSpans(text, (visible) => findCredentials(visible, known));
}

/** Masks within every string, and whole values under secret names, where a number becomes a mask too. Keys are kept. */
export function maskCredentialsInJson<T extends Json>(value: T, known: readonly string[] = []): Redaction<T> {
  const found: string[] = [];
  function visit(node: Json, name: string): Json {
    if (Array.isArray(node)) return node.map((item, index) => visit(item, flagName(node[index - 1]) ?? name));
    if (isObject(node)) {
      const label = [node.name, node.key, name].find((candidate) => typeof candidate === "string") ?? name;
      // Unlike assignment, fromEntries makes __proto__ an ordinary key.
      return Object.fromEntries(
        Object.entries(node).map(([key, item]) => [key, visit(item, key === "value" ? label : key)]),
      );
    }
    if (typeof node !== "string" && typeof node !== "number") return node;
    const masked = maskSpans(String(node), (text) => [...findCredentials(text, known), ...findNamed(name, text)]);
    for (const kind of masked.found) found.push(kind);
    return masked.found.length > 0 ? masked.value : node;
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
    ...findCookies(text),
    ...findByRules(CONTEXT_RULES, text),
    ...findByRules(PROSE_RULES, text),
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

/** The secrets in a value that its name gives away: all of it, or the confidential parts of a header. */
function findNamed(name: string, value: string): Span[] {
  const secretName = classifyName(name);
  if (secretName && isSecretFor(secretName, value)) return [{ start: 0, end: value.length, kind: secretName.kind }];
  const header = /(?:authorization|cookie)$/i.exec(name)?.[0];
  if (!header) return [];
  const lead = `${header}: `;
  return findCredentials(lead + value, [])
    .map(({ start, end, kind }) => ({ start: Math.max(0, start - lead.length), end: end - lead.length, kind }));
}

/** In an argument list, a flag names the item after it. */
function flagName(item: Json | undefined): string | undefined {
  return typeof item === "string" && /^--[\w-]+$/.test(item) ? item : undefined;
}
