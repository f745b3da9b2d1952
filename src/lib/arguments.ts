// Tool arguments as models really send them: repairs the harmless slips, then names every fault that is left.

import * as v from "valibot";
import { tryParseExact } from "./exact-json.ts";
import { isObject, tryParse, unfence } from "./json.ts";

export type Parsed<T> = { ok: true; value: T } | { ok: false; faults: string[] };

/** The parts of a valibot schema that guide the repair. */
interface Shape {
  type: string;
  wrapped?: Shape;
  item?: Shape;
  entries?: Record<string, Shape>;
  options?: readonly unknown[];
  pipe?: readonly { type: string; requirement?: unknown }[];
}

export function parseArguments<T>(schema: v.GenericSchema<unknown, T>, raw: unknown, at = ""): Parsed<T> {
  const repaired = repair(schema, raw);
  if (!isObject(repaired)) {
    return { ok: false, faults: [`${at || "the arguments"} must be one valid JSON object`] };
  }
  const result = v.safeParse(schema, repaired, { message: describe });
  if (result.success) return { ok: true, value: result.output };
  const faults = result.issues.map((issue) => {
    // A nested `parseArguments` has placed its faults already.
    if (issue.type === "raw_transform") return issue.message;
    return `${[at, v.getDotPath(issue)?.slice(0, 80)].filter(Boolean).join(".")} ${issue.message}`.trim();
  });
  return { ok: false, faults };
}

/** The object or list that a string spells out, else the value as it came. */
export function unstring(value: unknown): unknown {
  return spelledOut(value, tryParse);
}

/** As `unstring`, with numbers that keep their digits. */
export function unstringExact(value: unknown): unknown {
  return spelledOut(value, tryParseExact);
}

function spelledOut(value: unknown, parse: (text: string) => unknown): unknown {
  const parsed = typeof value === "string" ? parse(unfence(value)) : undefined;
  return isObject(parsed) || Array.isArray(parsed) ? parsed : value;
}

// Booleans are never coerced: one of them waives a person's approval.
function repair(shape: Shape, value: unknown): unknown {
  if (shape.wrapped) return repair(shape.wrapped, value);
  if (shape.entries) return repairObject(shape.entries, unstring(value));
  if (shape.item) {
    const { item } = shape;
    // One too many is enough to be refused, and spares naming a million faults.
    const limit = Number(shape.pipe?.find(({ type }) => type === "max_length")?.requirement ?? Infinity);
    return [unstring(value)].flat().slice(0, limit + 1).map((element) => repair(item, element));
  }
  if (typeof value !== "string") return value;
  if (shape.type === "number" && /^\s*\d+\s*$/.test(value)) return Number(value);
  if (shape.type === "picklist") {
    return shape.options?.find((option) => String(option).toLowerCase() === value.trim().toLowerCase()) ?? value;
  }
  return value;
}

function repairObject(entries: Record<string, Shape>, value: unknown): unknown {
  if (!isObject(value)) return value;
  const present = Object.entries(value).filter(([, member]) => member !== null && member !== undefined);
  return Object.fromEntries(present.map(([spelled, member]) => {
    const key = spelled.trim();
    const shape = Object.hasOwn(entries, key) ? entries[key] : undefined;
    return [key, shape ? repair(shape, member) : member];
  }));
}

// valibot's own messages quote the value, which may be long or secret.
function describe(issue: v.BaseIssue<unknown>): string {
  if (issue.expected === "never") return "is not a known field";
  if (issue.input === undefined) return "is required";
  if (issue.kind === "schema") return `must be ${issue.expected}`;
  return issue.expected
    ? `must have ${issue.type.replace(/^m(in|ax)_/, "")} ${issue.expected}`
    : `must be ${issue.type}`;
}
