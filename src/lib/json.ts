// JSON values, and JSON text as people and models write it.

export type Json = null | boolean | number | ExactNumber | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

/**
 * A number that a double would change, such as a 19-digit id or `1.10`. Only `exact-json.ts` makes and writes these.
 * To a walker it is a leaf: `isObject` is false, `typeOf` is "number", and `String` gives its digits.
 */
export class ExactNumber {
  /** Set while `stringifyExact` runs. */
  static mark: string | undefined;
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  toString(): string {
    return this.text;
  }

  toJSON(): string | number {
    return ExactNumber.mark ? ExactNumber.mark + this.text : Number(this.text);
  }
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber);
}

/** JSON Schema's name for the value's type, integers being numbers. */
export function typeOf(value: Json): string {
  if (value instanceof ExactNumber) return "number";
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}

/** The value that `text` holds, or undefined when it is not JSON. */
export function tryParse(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Drops surrounding white space (a BOM counts) and one Markdown code fence around the whole text. */
export function unfence(text: string): string {
  const trimmed = text.trim();
  const fence = /^(`{3,}|~{3,})[\w-]*/.exec(trimmed);
  return fence?.[1] && trimmed.endsWith(fence[1]) ? trimmed.slice(fence[0].length, -fence[1].length).trim() : trimmed;
}

/** An object that serialises in the given order; a plain one would move keys such as "2" to the front. */
export function ordered<T>(entries: [string, T][]): Record<string, T> {
  const object = Object.fromEntries(entries);
  const keys = [...new Set(entries.map(([key]) => key))];
  return keys.some((key) => /^\d+$/.test(key)) ? new Proxy(object, { ownKeys: () => keys }) : object;
}

/** Whether objects and lists nest more than `limit` deep. Never looks further, so it cannot overflow the stack. */
export function isDeeperThan(value: unknown, limit: number): boolean {
  if (!isObject(value) && !Array.isArray(value)) return false;
  return limit === 0 || Object.values(value).some((member) => isDeeperThan(member, limit - 1));
}
