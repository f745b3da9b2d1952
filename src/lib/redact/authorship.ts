// Addresses that their owners published with their work. They are masked, but are no reason to stop and ask.

import type { Span } from "./spans.ts";

const CREDIT =
  /author(?!i[sz])|maintain|contribut|copyright|committer|packag(?:ed|er|ing)|\(c\)|©|\b[a-z]+-by:|\b(?:written|created|modified|ported|developed|designed|based on|original|adapted|patch(?:es)?|debiani[sz]ed|built|put together)\b[^\n]{0,30}\bby\b|\bthanks to\b|\bcredits\b|acknowledge?ments|"bugs"|upstream-contact|作者|版权|维护者/gi;
/** A project's mailbox or list, not a person's. */
const OF_A_PROJECT =
  /^(?:bugs?|info|support|security|opensource|licensing|legal|help|contact)[@-]|[-.](?:bugs?|devel|dev|users|list|team|sig|people|discuss|announce|porters)@|-(?:un)?subscribe@|@(?:users\.noreply\.|lists?\.|vger\.|googlegroups\.|rt\.cpan\.|packages\.)/i;
/** How changelogs sign an entry: Debian's, then GNU's. */
const SIGNATURE = /^[+-]? -- \S[^<]*<$|^[+-]?\d{4}-\d\d-\d\d {2}\S[^<]*<$/;
const COMMENT = /^[\s+-]*(?:#|\/?\*|\/\/|;|%|dnl )/;
/** `Ann Lee <`, `Ann Lee (`, and the same in Perl's and HTML's spellings. */
const AFTER_A_NAME =
  /(?:\p{L}[\p{L}.,)"]{0,3}\s{1,20}(?:[<(]|<?[A-Z]<+ ?<?|E<lt>|&lt;)|\p{Lu}\p{Ll}{1,20} \p{Lu}\p{Ll}{1,20},?\s{1,20})$/u;
/** A field's name, as in `To:` or `"customer":`. */
const FIELD = /([A-Za-z][\w-]{0,40})\\?["']? ?[:=]/g;
const OF_A_PERSON =
  /^(?:name|contact|e-?mail(?:__)?|mail(?:to)?|url|web(?:site)?|https?|href|and|twitter|github(?:Username)?)$/i;
const REACH = 2000;

export function isAuthorship(text: string, { start, end }: Span): boolean {
  const before = text.slice(Math.max(0, start - REACH), start);
  const line = before.slice(before.lastIndexOf("\n") + 1);
  if (OF_A_PROJECT.test(text.slice(start, end)) || SIGNATURE.test(line)) return true;
  const isNamed = AFTER_A_NAME.test(before.slice(-70));
  // Signed in a comment, or after the years of a copyright.
  if (isNamed && (COMMENT.test(line) || /^[\s+-]*(?:19|20)\d\d(?:- ?\d{4})?[, -]+(?!\d\d\b)/.test(line))) return true;

  const credit = [...before.matchAll(CREDIT)].at(-1);
  if (!credit) return false;
  // The credit holds until another field begins: for its own line, and for the people listed under it.
  const since = before.slice(credit.index + credit[0].length).replace(/^[\w-]*(?:[ \w]{0,30} (?:by|from):)?/, "");
  const fields = [...since.matchAll(FIELD)].map(([, name = ""]) => name);
  if (!fields.every((name) => OF_A_PERSON.test(name))) return false;
  const lines = since.split("\n").length;
  if (lines === 1 || isNamed) return true;
  const hasEnded = /[}\]](?!,\s*\{)/.test(since);
  return fields.length > 0 ? !hasEnded : lines <= 3 && (COMMENT.test(line) || line.endsWith("<"));
}
