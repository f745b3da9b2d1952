// Emails and phone, ID and card numbers. Checksums and labels keep timestamps and other long numbers out.

import type { Rule } from "./rules.ts";

/** A number that is not part of a longer word, number, path or identifier. */
function standalone(number: RegExp): RegExp {
  return new RegExp(
    `(?:(?<![\\w/+]|\\w[.-])|(?<=\\\\[nrt]))(?:${number.source})(?![\\w@]|[.-]\\w| (?:bytes|[mn]?s)\\b)`,
    "g",
  );
}

function labelled(label: RegExp, number: RegExp): RegExp {
  const link = `(?:[ _-]?(?:number|no\\.?|号码|号))?(?: is|是|为)?[\\s"'\\\\:：=#>]{0,8}`;
  return new RegExp(`(?:${label.source})${link}(${number.source})(?!\\w)`, "gi");
}

function digitsOf(text: string): number[] {
  return [...text.replace(/\D/g, "")].map(Number);
}

function isPersonalEmail(address: string, { input, index }: RegExpExecArray): boolean {
  const isRemote = /^:[\w~/]/.test(input.slice(index + address.length, index + address.length + 2)) ||
    /(?::\/\/(?:[^\s/@]*:)?|\bssh )$/.test(input.slice(Math.max(0, index - 40), index));
  return !isRemote && !NOT_A_MAILBOX.test(address);
}

const NOT_A_MAILBOX =
  /^(?:git|no-?reply)@|[@.]example\.(?:com|org|net)$|@(?:openssh\.com|libssh\.org)$|\.(?:png|jpe?g|gif|svg|webp|[cm]?js|ts|json|css|patch|tgz|service|example|invalid)$/i;

function isCardNumber(number: string): boolean {
  const digits = digitsOf(number);
  const luhnSum = digits.toReversed().reduce((sum, digit, place) => {
    return sum + (place % 2 === 0 ? digit : digit * 2 - (digit > 4 ? 9 : 0));
  }, 0);
  return luhnSum % 10 === 0 && CARD_ISSUERS.test(digits.join(""));
}

/** In a dump of four-digit groups, one run in ten passes the Luhn check by chance. */
function isInTable({ 0: number, input, index }: RegExpExecArray): boolean {
  const surroundings = input.slice(Math.max(0, index - 10), index + number.length + 10);
  return /(?:[\dA-F]{4}\s){5}[\dA-F]{4}/i.test(surroundings);
}

const CARD_ISSUERS = /^(?:(?:4\d|5[1-5]|2[2-7]|35|6[045])\d{14}|62\d{14,17}|3[47]\d{13}|3[068]\d{12})$/;

/** ISO 7064 MOD 11-2, as GB 11643 prescribes. */
function isResidentId(id: string): boolean {
  const sum = digitsOf(id.slice(0, 17)).reduce((total, digit) => (total + digit) * 2 % 11, 0);
  return "10X98765432"[sum] === id.at(-1)?.toUpperCase();
}

function hasPhoneLength(number: string): boolean {
  const { length } = digitsOf(number);
  return length >= 8 && length <= 15;
}

const NUMBER_HINT = /\d{3}|\d\d[ .-]\d\d/;

export const PERSONAL_RULES: readonly Rule[] = [
  {
    kind: "email",
    hint: ["@"],
    pattern:
      /(?<=^|[^\w.%+\\-]|\\[nrt]|\\(?![nrt])|(?:^|\s)[+-])\w[\w.%+-]{0,63}@(?:[A-Za-z\d-]{1,63}\.){1,8}[A-Za-z]{2,24}(?![\w-]|\.\w)/g,
    accept: isPersonalEmail,
  },
  ...([
    {
      kind: "id number", // Chinese resident ID
      pattern: standalone(/[1-8]\d{5}(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d{4}[\dXx]/),
      accept: isResidentId,
    },
    { kind: "id number", pattern: standalone(/(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}/) }, // US SSN
    {
      kind: "id number",
      pattern: labelled(/ssn|social security|passport|身份证|护照/, /[A-Z]{0,2}\d{7,18}X?|\d{3}[ -]\d\d[ -]\d{4}/),
    },
    {
      kind: "card number",
      pattern: standalone(/\d{14,19}|\d{4}[ -]\d{6}[ -]\d{4,5}|62\d\d(?:[ -]\d{4}){3}[ -]\d{3}|\d{4}(?:[ -]\d{4}){3}/),
      accept: (number, match) => isCardNumber(number) && !isInTable(match),
    },
    { kind: "phone number", pattern: standalone(/(?:\+?86[ -]?)?1[3-9]\d(?:\d{8}|[ -]\d{4}[ -]\d{4})/) }, // Chinese mobile
    { kind: "phone number", pattern: standalone(/0(?:10|2\d|[3-9]\d\d)-[2-9]\d{6,7}/) }, // Chinese landline
    {
      kind: "phone number", // North American
      pattern: standalone(/(?:\+?1[ .-])?(?:\([2-9]\d\d\) ?\d{3}[ .-]|[2-9]\d\d-\d{3}-|[2-9]\d\d\.\d{3}\.)\d{4}/),
    },
    {
      kind: "phone number", // international
      pattern: standalone(/\+[1-9](?:\d{10,13}|\d{0,2}[ -](?:\(\d{1,4}\) ?)?\d{1,10}(?:[ -]\d{2,8}){0,4})/),
      accept: hasPhoneLength,
    },
    {
      kind: "phone number",
      pattern: labelled(/phone|mobile|\btel|\bcell|\bfax|电话|手机/, /[+(]?\d[\d ()-]{5,18}\d/),
      accept: hasPhoneLength,
    },
  ] satisfies Omit<Rule, "hint">[]).map((rule) => ({ ...rule, hint: NUMBER_HINT })),
];
