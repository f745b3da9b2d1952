// JSON values, and JSON text as people and models write it.

export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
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
