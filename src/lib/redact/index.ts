// The redactor. Plugins reach it through core/door.ts. A secret gives itself away in one of five ways:
//
//   known.ts    its value is one that this machine holds
//   format/     it has a vendor's or a private key's format
//   label/      it stands under a secret's name (names.ts), and is no stand-in (values.ts)
//   position/   it stands where a URL, a header, a command or a sentence puts a secret
//   nearby.ts   it has a secret's shape (shapes.ts), and the words around it speak of one
//
// The last three are guesses, of which examples.ts drops those in documentation.
// A finder only returns spans. spans.ts turns them into masks.

import { isAuthorship } from "./authorship.ts";
import { withoutExamples } from "./examples.ts";
import { findPrivateKeys } from "./format/private-keys.ts";
import { VENDOR_RULES } from "./format/vendor-keys.ts";
import { findKnown, type Known } from "./known.ts";
import { findLabelled, findUnderLabel } from "./label/index.ts";
import { NEARBY_RULES } from "./nearby.ts";
import { PERSONAL_RULES } from "./personal-data.ts";
import { findCookies } from "./position/cookies.ts";
import { PROSE_RULES } from "./position/prose.ts";
import { SYNTAX_RULES } from "./position/syntax.ts";
import { findByRules } from "./rules.ts";
import { maskSpans, type Redaction, type Span } from "./spans.ts";

export { knownSecrets } from "./known.ts";

/** `known` are masked wherever they stand. `label` names the whole text, as a JSON key names its value. */
export function maskCredentials(text: string, known: readonly Known[] = [], label = ""): Redaction<string> {
  return maskSpans(text, (seen) => [...findCredentials(seen, known), ...findUnderLabel(label, seen)]);
}

export function maskPersonalData(text: string): Redaction<string> {
  return maskSpans(text, (seen) => findByRules(PERSONAL_RULES, seen));
}

/** Only the addresses in lines that credit an author. */
export function maskAuthors(text: string): Redaction<string> {
  const emails = PERSONAL_RULES.filter(({ kind }) => kind === "email");
  return maskSpans(text, (seen) => findByRules(emails, seen).filter((span) => isAuthorship(seen, span)));
}

/** The surest finders come first, as theirs is the kind that a shared finding gets. */
function findCredentials(text: string, known: readonly Known[]): Span[] {
  return [
    ...findKnown(text, known),
    ...findPrivateKeys(text),
    ...findByRules(VENDOR_RULES, text),
    ...withoutExamples([
      ...findLabelled(text),
      ...findCookies(text),
      ...findByRules(SYNTAX_RULES, text),
      ...findByRules(PROSE_RULES, text),
      ...findByRules(NEARBY_RULES, text),
    ], text),
  ];
}
