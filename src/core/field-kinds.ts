// What each kind of field takes: how it is read from text, which values fit, and how that is said.

import type { Text } from "../lib/language.ts";
import type { Field } from "./fields.ts";

interface Kind<F> {
  fromText?(text: string, field: F): unknown;
  fits(value: unknown, field: F): boolean;
  expectation(field: F): Text;
}

const matching = (pattern: RegExp) => (value: unknown): boolean => typeof value === "string" && pattern.test(value);

const LINE: Kind<Field> = {
  fits: matching(/^.{1,200}$/),
  expectation: () => ({
    en: "must be one line of text, at most 200 characters",
    zh: "必须是不超过 200 个字符的单行文本",
  }),
};

const KINDS: { [Name in Field["kind"]]: Kind<Field & { kind: Name }> } = {
  text: LINE,
  service: LINE,
  model: LINE,
  url: {
    // Azure needs this one query. Any other might hold a key, and addresses are shown and recorded.
    fits: (value) =>
      matching(/^https?:\/\/[^\s/@?#\\]+(\/[^\s?#]*)?(\?api-version=[\w.-]+)?$/i)(value) && URL.canParse(String(value)),
    expectation: () => ({
      en: "must be an http(s) URL with no user name, password or query other than api-version",
      zh: "必须是 http(s) 地址，且不含用户名、密码或 api-version 以外的查询参数",
    }),
  },
  presets: {
    fromText: (text) => text.match(/[^\s,"'[\]]+/g) ?? [],
    fits: (value) => Array.isArray(value) && value.every((id) => typeof id === "string"),
    expectation: () => ({ en: "must be a list of preset ids", zh: "必须是预设 ID 的列表" }),
  },
  toggle: {
    fromText: (text) => /^(true|false)$/i.test(text) ? text.toLowerCase() === "true" : text,
    fits: (value) => typeof value === "boolean",
    expectation: () => ({ en: "must be true or false", zh: "必须是 true 或 false" }),
  },
  integer: {
    fromText: (text) => /^\d+$/.test(text) ? Number(text) : text,
    fits: (value, { min, max, zeroAllowed = false }) =>
      typeof value === "number" && Number.isInteger(value) &&
      ((value >= min && value <= max) || (value === 0 && zeroAllowed)),
    expectation: ({ min, max, zeroAllowed }) => ({
      en: `must be ${zeroAllowed ? "0 or " : ""}a whole number from ${min} to ${max}`,
      zh: `必须是${zeroAllowed ? " 0 或" : ""} ${min} 到 ${max} 之间的整数`,
    }),
  },
  choice: {
    fromText: (text, { options }) =>
      Object.hasOwn(options, text)
        ? text
        : Object.keys(options).find((option) => option.toLowerCase() === text.toLowerCase()),
    fits: (value, { options }) => typeof value === "string" && Object.hasOwn(options, value),
    expectation({ options }) {
      const list = Object.keys(options).join(", ");
      return { en: `must be one of ${list}`, zh: `必须是以下之一：${list}` };
    },
  },
  secret: {
    fits: matching(/^[!-~]+$/),
    expectation: () => ({
      en: "must be one word of ASCII letters, digits and signs",
      zh: "只能包含 ASCII 字母、数字和符号，不能有空格",
    }),
  },
};

/** The value that `raw` stands for, or undefined when it is invalid. Forms and command lines give only strings. */
export function readField(field: Field, raw: unknown): unknown {
  const { fromText = (text) => text, fits } = KINDS[field.kind] as Kind<Field>;
  const value = typeof raw === "string" ? fromText(raw.trim(), field) : raw;
  return fits(value, field) ? value : undefined;
}

/** What a valid value looks like. It never quotes the faulty one, which may be a misplaced key. */
export function expectationOf(field: Field): Text {
  return (KINDS[field.kind] as Kind<Field>).expectation(field);
}

/** The same as a sentence for a person. */
export function faultOf(field: Field, subject: Text = field.label): Text {
  const { en, zh } = expectationOf(field);
  return { en: `${subject.en} ${en}.`, zh: `${subject.zh}${zh}。` };
}
