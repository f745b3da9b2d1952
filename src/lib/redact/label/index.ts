// Secrets known by their label. Each reader knows one kind of layout, and reports which value stands under which
// name. Whether that value is a secret is decided here, the same for all.

import { classifyName, NAME_HINT } from "../names.ts";
import { findCookies } from "../position/cookies.ts";
import { SYNTAX_RULES } from "../position/syntax.ts";
import { findByRules, hintedIn } from "../rules.ts";
import type { Span } from "../spans.ts";
import { isSecretFor } from "../values.ts";
import { readAssignments } from "./assignments.ts";
import { readBlocks, readLists, readSecretDocuments } from "./blocks.ts";
import { readInserts, readTables } from "./columns.ts";
import type { Labelled } from "./labelled.ts";

const READERS = [
  { read: readAssignments, hint: NAME_HINT },
  { read: readTables, hint: ["\n"] },
  { read: readInserts, hint: ["values"] },
  { read: readBlocks, hint: ["default", "value"] },
  { read: readLists, hint: ["- "] },
  { read: readSecretDocuments, hint: ["kind"] },
];

export function findLabelled(text: string): Span[] {
  return NAME_HINT.test(text) ? secretsAmong(hintedIn(text, READERS).flatMap(({ read }) => read(text)), text) : [];
}

/** The secrets in a text that `label` names as a whole: all of it, or the confidential parts of a header. */
export function findUnderLabel(label: string, text: string): Span[] {
  if (!label) return [];
  const name = classifyName(label);
  if (name) return secretsAmong([{ name, start: 0, end: text.length }], text);
  const header = /(?:authorization|cookie)$/i.exec(label.slice(-20))?.[0];
  if (!header) return [];
  const line = `${header}: ${text}`;
  const shift = line.length - text.length;
  return [...findCookies(line), ...findByRules(SYNTAX_RULES, line)]
    .map(({ start, end, kind }) => ({ start: Math.max(0, start - shift), end: end - shift, kind }));
}

function secretsAmong(values: Labelled[], text: string): Span[] {
  return values
    .filter(({ name, start, end }) => isSecretFor(name, text.slice(start, end), text[start - 1] === "'"))
    .map(({ name, start, end }) => ({ start, end, kind: name.kind }));
}
