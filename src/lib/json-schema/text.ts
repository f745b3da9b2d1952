// JSON text in and out: parsing that says where it failed, and values and places short enough for a message.
import { failure, messageOf, type PluginError } from "../errors.ts";
import { ExcessError, parseExact, stringifyExact } from "../exact-json.ts";
import { isObject, type Json } from "../json.ts";
import { clip } from "../text.ts";

const MAX_LISTED = 20;
const MAX_SEARCHED = 1_000_000;

export type Parsed = { value: Json } | { error: string };

/** Throws an `ExcessError`. */
export function parse(text: string, maxDepth?: number): Parsed {
  try {
    return { value: parseExact(text, maxDepth) };
  } catch (error) {
    if (error instanceof ExcessError) throw error;
    const message = messageOf(error).replace(/\s+/g, " ").replace(/ is not valid JSON$/, "");
    if (/ at position \d/.test(message) || text.length > MAX_SEARCHED) return { error: message };
    return { error: `${message} at position ${unexpectedTokenAt(text)}` };
  }
}

/** V8 gives no position for an unexpected token or end, so find the longest start of `text` that has no such token. */
function unexpectedTokenAt(text: string): number {
  let [low, high] = [0, text.length];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    try {
      JSON.parse(text.slice(0, middle));
      low = middle;
    } catch (error) {
      if (messageOf(error).endsWith("is not valid JSON")) high = middle - 1;
      else low = middle;
    }
  }
  return low;
}

/** Escapes what would make two texts look alike: unseen characters, odd spaces, and accents that are not composed. */
export function quote(value: Json): string {
  const text = clip(stringifyExact(value));
  const unseen = text === text.normalize() ? /(?! )[\p{Z}\p{Cf}]/gu : /(?! )[\p{Z}\p{Cf}\p{M}]/gu;
  return text.replace(unseen, (found) => found.split("").map(escapeOf).join(""));
}

function escapeOf(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

export function quoteAll(values: Json[]): string {
  const more = values.length > MAX_LISTED ? ` and ${values.length - MAX_LISTED} more` : "";
  return values.slice(0, MAX_LISTED).map(quote).join(", ") + more;
}

export function count(number: number, one: string, many = `${one}s`): string {
  return `${number} ${number === 1 ? one : many}`;
}

export function describe(value: Json | undefined): string {
  if (value === undefined) return "nothing";
  if (Array.isArray(value)) return `an array of ${count(value.length, "item")}`;
  if (!isObject(value)) return quote(value);
  const keys = Object.keys(value);
  return keys.length > 0 ? `an object with ${clip(quoteAll(keys))}` : "an empty object";
}

/** The keys that lead to a value in an answer. */
export type Path = (string | number)[];

export function showPath(path: Path): string {
  const isPlain = (key: string | number): boolean => /^[\p{L}_$][\p{L}\d_$]{0,79}$/u.test(`${key}`);
  return `$${path.map((key) => isPlain(key) ? `.${key}` : `[${quote(key)}]`).join("")}`;
}

/** Extends the JSON Pointer of a place in a schema. */
export function placeOf(parent: string, key: string | number): string {
  return `${parent}/${`${key}`.replaceAll("~", "~0").replaceAll("/", "~1")}`;
}

export function invalidSchema(place: string, en: string, zh: string): PluginError {
  return failure("invalid_schema", { en: `At ${clip(place, 400)}: ${en}`, zh: `位置 ${clip(place, 400)}：${zh}` });
}
