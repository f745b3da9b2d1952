// Undoes the two slips that leave an answer's meaning plain: a needless wrapper, and an object or list sent as text.
import { type Path, quote, showPath } from "../../../lib/json-schema/text.ts";
import { isObject, type Json, type JsonObject, tryParse, typeOf } from "../../../lib/json.ts";
import type { Fault } from "./faults.ts";
import { MAX_ANSWER_CHARACTERS, MAX_ANSWER_DEPTH, MAX_FAULTS, measure } from "./limits.ts";
import { declares } from "./outline.ts";
import type { Rule } from "./rule.ts";

/** Text inside text takes a round for each layer. */
const MAX_ROUNDS = 4;

type Repaired = { value: JsonObject; repairs: string[] };
/** Finds no fault only in a valid answer, which is always an object. */
export type FaultFinder = (value: Json) => Iterable<Fault>;

/** A valid copy of an invalid `answer`, or undefined if undoing those slips does not make one. */
export function repair(rule: Rule, answer: Json, faults: Fault[], faultsIn: FaultFinder): Repaired | undefined {
  const direct = faults.every((fault) => fault.types) ? parseStrings(answer, faultsIn) : undefined;
  if (direct || !isObject(answer)) return direct;
  const [only, ...others] = Object.entries(answer);
  if (!only || others.length > 0 || declares(rule, only[0])) return undefined;
  const inner = parseStrings(only[1], faultsIn);
  return inner && { ...inner, repairs: [`Removed the needless wrapper ${quote(only[0])}.`, ...inner.repairs] };
}

function parseStrings(answer: Json, faultsIn: FaultFinder): Repaired | undefined {
  const holder: [Json] = [answer];
  const copies = new Set<Json>();
  const paths: Path[] = [];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const edits: [Path, Json][] = [];
    for (const { path, value, types } of faultsIn(holder[0])) {
      const parsed = typeof value === "string" ? tryParse(value) : undefined;
      if (!parsed || typeof parsed !== "object" || !types?.includes(typeOf(parsed))) return undefined;
      if (measure(parsed, MAX_ANSWER_CHARACTERS, MAX_ANSWER_DEPTH - path.length).excess) return undefined;
      edits.push([path, parsed]);
    }
    if (edits.length === 0) return { value: holder[0] as JsonObject, repairs: describeRepairs(paths) };
    for (const [path, parsed] of edits) {
      replace(holder, [0, ...path], parsed, copies);
      paths.push(path);
    }
  }
}

/** Copies each container on the way once, since the answer is the caller's and may be frozen. */
function replace(container: object, [key = 0, ...rest]: Path, value: Json, copies: Set<Json>): void {
  let child = rest.length === 0 ? value : Reflect.get(container, key);
  if (!copies.has(child)) copies.add(child = Array.isArray(child) ? [...child] : { ...child });
  Reflect.set(container, key, child);
  if (rest.length > 0) replace(child, rest, value, copies);
}

function describeRepairs(paths: Path[]): string[] {
  const lines = paths.slice(0, MAX_FAULTS).map((path) => `Parsed ${showPath(path)}, which was sent as a string.`);
  return [...new Set(lines), ...paths.length > MAX_FAULTS ? [`Parsed ${paths.length - MAX_FAULTS} more strings.`] : []];
}
