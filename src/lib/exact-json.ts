// JSON whose numbers keep their digits. Node 20 has neither a reviver's source text nor `JSON.rawJSON`.

import { TooLargeError } from "./errors.ts";
import { ExactNumber, type Json } from "./json.ts";

/** Parsing takes some sixty bytes of heap for a value that two characters spell. */
export const MAX_VALUES = 1_500_000;
/** What these take beyond a plain value, counted in values. V8 makes a class for each new name. */
const EXTRA = { exactNumber: 2, newName: 4 };

const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
/** While it is parsed, the nth exact number stands as n times this. No plain number is as large. */
const STAND_IN = 1e20;

/** The text was not parsed, since that would take too much time or memory. */
export class ExcessError extends TooLargeError {
  readonly excess: "values" | "depth";

  constructor(excess: "values" | "depth", limit: number) {
    const [en, zh] = excess === "depth" ? ["levels of nesting", "层嵌套"] : ["values", "个值"];
    const message = `The JSON has over ${limit} ${en}. Send less.`;
    super("input_too_large", message, { en: message, zh: `JSON 超过了 ${limit} ${zh}。请减少内容。` });
    this.excess = excess;
  }
}

/** Takes a JSON number. It stays plain only if it is in the safe range, and would be written back the same. */
export function numberOf(text: string): number | ExactNumber {
  const number = Number(text);
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER && `${number}` === text ? number : new ExactNumber(text);
}

/** As `JSON.parse`, whose errors it throws. Also throws an `ExcessError`. */
export function parseExact(text: string, maxDepth = Infinity): Json {
  const numbers: ExactNumber[] = [];
  const names = new Set<string>();
  let [marked, copied, depth, values, lastString] = ["", 0, 0, 0, 0];
  function count(more: number): void {
    if ((values += more) > MAX_VALUES) throw new ExcessError("values", MAX_VALUES);
  }
  for (let at = 0; at < text.length; at++) {
    const character = text[at]!;
    if (character === '"') at = endOfString(text, lastString = at);
    else if (character === ":") {
      if (names.size < names.add(text.slice(lastString, at)).size) count(EXTRA.newName);
      lastString = at;
    } else if (character === "]" || character === "}") depth--;
    else if (character === "," || character === "[" || character === "{") {
      count(1);
      if (character !== "," && ++depth > maxDepth) throw new ExcessError("depth", maxDepth);
    } else if (character === "-" || (character >= "0" && character <= "9")) {
      NUMBER.lastIndex = at;
      const token = NUMBER.exec(text)?.[0];
      if (!token) continue;
      const number = numberOf(token);
      if (number instanceof ExactNumber) {
        count(EXTRA.exactNumber);
        // Joined, the pieces are one flat string, which takes less heap than a rope of them.
        marked += [text.slice(copied, at), `${numbers.push(number)}e20 `].join(" ");
        copied = at + token.length;
      }
      at += token.length - 1;
    }
  }
  if (numbers.length === 0) return JSON.parse(text);
  let parsed: Json;
  try {
    parsed = JSON.parse(marked += text.slice(copied));
  } catch {
    // Fails as well, with the right position.
    return JSON.parse(text);
  }
  return replaceLeaves(
    parsed,
    (leaf) => typeof leaf === "number" && leaf >= STAND_IN ? numbers[Math.round(leaf / STAND_IN) - 1] : leaf,
  );
}

/** Undefined when `text` is not JSON. Throws an `ExcessError`. */
export function tryParseExact(text: string, maxDepth?: number): Json | undefined {
  try {
    return parseExact(text, maxDepth);
  } catch (error) {
    if (error instanceof ExcessError) throw error;
  }
}

/** Each name that an object in this valid JSON gives again, and where. Parsing keeps only its last value. */
export function* repeatedNames(text: string): Generator<{ name: string; position: number }> {
  const open: Set<string>[] = [];
  for (let [at, position] = [0, 0]; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, position = at);
    else if (character === "{") open.push(new Set());
    else if (character === "}") open.pop();
    else if (character === ":") {
      const [name, names] = [JSON.parse(text.slice(position, at)), open.at(-1)!];
      if (names.size === names.add(name).size) yield { name, position };
    }
  }
}

/** The index of the quote that closes the string opened at `start`, or the text's length. */
export function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
  return Math.min(at, text.length);
}

/** As `JSON.stringify`, which would round. */
export function stringifyExact(value: unknown, indent?: number): string {
  const mark = ExactNumber.mark = `exact${Math.random().toString(36).slice(2)}:`;
  try {
    const text = JSON.stringify(value, null, indent);
    return text?.includes(mark) ? text.replace(new RegExp(`"${mark}([^"]+)"`, "g"), "$1") : text;
  } finally {
    ExactNumber.mark = undefined;
  }
}

/** Makes exact numbers plain, in place: all, or those that `when` picks. */
export function roundNumbers<Value>(value: Value, when = (_number: ExactNumber): boolean => true): Value {
  return replaceLeaves(value, (leaf) => leaf instanceof ExactNumber && when(leaf) ? Number(leaf) : leaf);
}

/**
 * For arguments that another program has parsed and written again. A large number that is just what a double prints as
 * becomes plain, which says that its digits are not vouched for.
 */
export function doubtLargeNumbers<Value>(value: Value): Value {
  let keepsIntegers = false;
  const doubted = new Set<ExactNumber>();
  replaceLeaves(value, (leaf) => {
    const double = leaf instanceof ExactNumber ? Number(leaf) : 0;
    if (!Number.isFinite(double) || !mayBeRounded(double)) return leaf;
    const prints = [`${double}`, `${BigInt(double)}`];
    if (prints.some((text) => compareDecimals(text, `${leaf}`) === 0)) doubted.add(leaf as ExactNumber);
    // No double prints as this one, so the program left its integers alone.
    else keepsIntegers = true;
    return leaf;
  });
  if (doubted.size === 0) return value;
  return roundNumbers(value, (number) => doubted.has(number) && !(keepsIntegers && /^-?\d+$/.test(number.text)));
}

/** Whether a double has the same value, as for `1.10`. */
export function survivesRounding(number: ExactNumber): boolean {
  return compareDecimals(number.text, `${Number(number)}`) === 0;
}

/** Whether a plain number may be what is left of a longer one. A magnitude such as 6.02e23 is taken as meant. */
export function mayBeRounded(number: number): boolean {
  const size = Math.abs(number);
  return size > Number.MAX_SAFE_INTEGER && (size < 1e21 || decimalOf(`${number}`).digits.length > 15);
}

/** Whether a fraction has all the digits that a double holds, as is left of a longer one. */
export function fillsDouble(number: number): boolean {
  return !Number.isInteger(number) && decimalOf(`${number}`).digits.length > 15;
}

/** The value is `sign × digits × 10 ** exponent`. `digits` has no zero at either end, so zero has none. */
export function decimalOf(text: string): { sign: number; digits: string; exponent: number } {
  const [mantissa = "", power = "0"] = text.split(/e/i);
  const [whole = "", fraction = ""] = mantissa.split(".");
  const all = (whole + fraction).replace(/^-?0*/, "");
  let end = all.length;
  while (all[end - 1] === "0") end--;
  if (end === 0) return { sign: 0, digits: "", exponent: 0 };
  const exponent = Number(power) - fraction.length + all.length - end;
  return { sign: text[0] === "-" ? -1 : 1, digits: all.slice(0, end), exponent };
}

/** Below zero if `left` is less, and zero if they are equal. */
export function compareDecimals(left: string, right: string): number {
  const [one, other] = [decimalOf(left), decimalOf(right)];
  if (one.sign !== other.sign) return one.sign - other.sign;
  const larger = one.digits.length + one.exponent - other.digits.length - other.exponent;
  return one.sign * (larger || Number(one.digits > other.digits) - Number(one.digits < other.digits));
}

/** Without recursion, as nothing has limited the depth yet. Writes only what changes, so `root` may be frozen. */
function replaceLeaves<Value>(root: Value, replace: (leaf: unknown) => unknown): Value {
  const holder = [root];
  const pending: object[] = [holder];
  for (let node; (node = pending.pop());) {
    for (const key of Array.isArray(node) ? node.keys() : Object.keys(node)) {
      const child: unknown = Reflect.get(node, key);
      if (typeof child === "object" && child !== null && !(child instanceof ExactNumber)) pending.push(child);
      else {
        const replaced = replace(child);
        if (replaced !== child) Reflect.set(node, key, replaced);
      }
    }
  }
  return holder[0]!;
}
