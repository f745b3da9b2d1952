// Finds the confidential values in a list of cookies. Names, attributes and preferences stay readable.

import { allMatches } from "../rules.ts";
import type { Span } from "../spans.ts";
import { isGenerated, isLiteral } from "../values.ts";

const COOKIE_LIST =
  /(?:cookie(?:\\?["']\]?)? ?[:=,]|--cookie | -b )[ \\"']{0,4}((?:=\\?"[^\s";]{1,512}"|[^\n"']){1,16384})/gi;
const PAIR = /(?:^|[; ])([\w.%-]{1,64})=(?:\\?")?([^\s;"`\\]{6,})/g;
const ATTRIBUTE = /^(?:path|domain|expires|max-age|samesite)$/i;
const SESSION_NAME = /sess|sid|auth|token/i;

export function findCookies(text: string): Span[] {
  if (!text.includes("=")) return [];
  return allMatches(COOKIE_LIST, text).flatMap(({ 0: header, 1: list = "", index }) =>
    allMatches(PAIR, list).flatMap(({ 0: pair, 1: name = "", 2: value = "", index: offset }): Span[] => {
      const isSecret = SESSION_NAME.test(name) ? isLiteral(value) : !ATTRIBUTE.test(name) && isGenerated(value);
      const end = index + header.length - list.length + offset + pair.length;
      return isSecret ? [{ start: end - value.length, end, kind: "cookie" }] : [];
    })
  );
}
