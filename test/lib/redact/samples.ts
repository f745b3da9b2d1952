// Turns templates into samples with seeded random secrets, so that no committed line looks like a live key.

import { Buffer } from "node:buffer";
import { Door } from "../../../src/core/door.ts";

export interface Sample {
  template: string;
  text: string;
  secrets: string[];
}

const LOWER = "abcdefghijklmnopqrstuvwxyz";
const DIGITS = "0123456789";
const ALPHANUMERIC = LOWER + LOWER.toUpperCase() + DIGITS;
const ALPHABETS: Record<string, string> = {
  a: ALPHANUMERIC,
  b: ALPHANUMERIC + "+/",
  u: ALPHANUMERIC + "-_",
  l: LOWER + DIGITS,
  h: DIGITS + "abcdef",
  U: LOWER.toUpperCase() + "234567",
  d: DIGITS,
};

export function generator(seed: number) {
  let state = Math.imul(seed, 0x9e3779b1);
  function pick(alphabet: string, length = 1) {
    return Array.from({ length }, () => {
      state = Math.imul(state, 1664525) + 1013904223 >>> 0;
      return alphabet[Math.floor(state / 2 ** 32 * alphabet.length)];
    }).join("");
  }
  const word = () => [1, 2, 3, 4].map(() => pick("bdfgkmnprstvz") + pick("aeiou")).join("");
  return function make(code: string): string {
    if (code.startsWith("=")) return code.slice(1);
    if (code === "word") return word();
    if (code === "pw") return pick("BDKMRT") + word().slice(1) + pick(DIGITS, 2);
    if (code === "sym") {
      return pick("BDKMRT") + word().slice(3) + pick("!@#$%^&*") + pick(ALPHANUMERIC, 3) + pick(DIGITS);
    }
    if (code === "uuid") return [8, 4, 4, 4, 12].map((length) => pick(ALPHABETS.h, length)).join("-");
    if (code === "basic") return Buffer.from(`${word()}:${make("pw")}`).toString("base64");
    return pick(ALPHABETS[code[0]], Number(code.slice(1)));
  };
}

/**
 * One template a line, with ⏎ for a line break. «pw» is a password, «sym» one with a symbol, «word» one of letters only,
 * «h32» is 32 characters of the alphabet h, and «=text» is that text.
 */
export function samplesOf(templates: string, seed: number): Sample[] {
  const make = generator(seed);
  return templates.trim().split("\n").map((template) => {
    const secrets: string[] = [];
    const text = template.replaceAll("⏎", "\n").replaceAll("´", "`").replaceAll("＄", "$")
      .replace(/«([^»]+)»/g, (_, code) => secrets[secrets.push(make(code)) - 1]);
    return { template, text, secrets };
  });
}

export function maskCredentialsInJson(json, keys = []) {
  const door = new Door({ keys });
  return { value: door.json(json), found: [...door.masked] };
}

/** Whether any `run` characters in a row of a secret are still there. */
export function leaks({ secrets }: Sample, masked: string, run = 6): boolean {
  return secrets.some((secret) =>
    Array.from({ length: Math.max(1, secret.length - run + 1) }, (_, start) => secret.slice(start, start + run))
      .some((piece) => masked.includes(piece))
  );
}
