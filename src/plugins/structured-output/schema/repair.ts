// Undoes the slips that leave an answer one meaning: a needless wrapper, a value sent in quotes, and null for a field
// that may be left out.
import { parseExact } from "../../../lib/exact-json.ts";
import { type Path, quote, showPath } from "../../../lib/json-schema/text.ts";
import { isObject, type Json, typeOf } from "../../../lib/json.ts";
import type { Text } from "../../../lib/language.ts";
import type { Fault } from "./faults.ts";
import { MAX_ANSWER_CHARACTERS, MAX_ANSWER_DEPTH, MAX_FAULTS, measure } from "./limits.ts";
import { declares } from "./outline.ts";
import type { Rule } from "./rule.ts";

/** Text inside text takes a round for each layer. */
const MAX_ROUNDS = 4;
/** Any other name, such as `error` or `example`, says something of what it holds. */
const NEUTRAL_NAME =
  /^((final|structured)[-_ ]?)?(output|result|answer|response|data|json|value|object|payload|input|arguments|args|parameters|params)$/i;

type Repaired = { value: Json; repairs: Text[] };
/** Finds no fault only in a valid answer. */
export type FaultFinder = (value: Json) => Iterable<Fault>;

/** A valid copy of an invalid `answer`, or undefined if undoing those slips does not make one. */
export function repair(rule: Rule, answer: Json, faultsIn: FaultFinder): Repaired | undefined {
  const direct = mendValues(answer, faultsIn);
  if (direct || !isObject(answer)) return direct;
  const [key = "", ...others] = Object.keys(answer);
  if (others.length > 0 || !NEUTRAL_NAME.test(key) || declares(rule, key)) return undefined;
  const inner = mendValues(answer[key]!, faultsIn);
  const removed = { en: `Removed the needless wrapper ${quote(key)}.`, zh: `已去掉多余的外层 ${quote(key)}。` };
  return inner && { ...inner, repairs: [removed, ...inner.repairs] };
}

function mendValues(answer: Json, faultsIn: FaultFinder): Repaired | undefined {
  const holder: [Json] = [answer];
  const copies = new Set<Json>();
  const repairs: Text[] = [];
  let count = 0;
  for (let round = 0; round <= MAX_ROUNDS; round++) {
    // By place, since several keywords may object to one value.
    const edits = new Map<string, [Path, Json | undefined]>();
    for (const fault of faultsIn(holder[0])) {
      const mended = fault.mayBeDropped ? undefined : unquoted(fault);
      if (mended === undefined && !fault.mayBeDropped) return undefined;
      edits.set(JSON.stringify(fault.path), [fault.path, mended]);
    }
    if (edits.size === 0) {
      const more = count - MAX_FAULTS;
      if (more > 0) repairs.push({ en: `Made ${more} more such repairs.`, zh: `另有 ${more} 处同类修正。` });
      return measure(holder[0], MAX_ANSWER_CHARACTERS, MAX_ANSWER_DEPTH).excess
        ? undefined
        : { value: holder[0], repairs };
    }
    for (const [path, mended] of edits.values()) {
      replace(holder, [0, ...path], mended, copies);
      if (++count > MAX_FAULTS) continue;
      const place = showPath(path);
      repairs.push(
        mended === undefined
          ? {
            en: `Dropped ${place}, which is optional and cannot be null.`,
            zh: `已去掉 ${place}：它是可选项，且不能为 null。`,
          }
          : { en: `Parsed ${place}, which was sent as a string.`, zh: `已解析以字符串形式给出的 ${place}。` },
      );
    }
  }
}

/** The value of a wanted type that a string spells. JSON's grammar takes no "007", "+1" or "1,000". */
function unquoted({ path, value, types = [] }: Fault): Json | undefined {
  if (typeof value !== "string") return undefined;
  try {
    const parsed = parseExact(value, MAX_ANSWER_DEPTH - path.length);
    const type = typeOf(parsed);
    if (type === "object" || type === "array") return types.includes(type) ? parsed : undefined;
    const isWanted = types.includes(type) || (type === "number" && types.includes("integer"));
    return isWanted && parsed !== null && `${parsed}` === value ? parsed : undefined;
  } catch {
    return undefined;
  }
}

/** Copies each container on the way once, since the answer is the caller's and may be frozen. */
function replace(container: object, [key = 0, ...rest]: Path, value: Json | undefined, copies: Set<Json>): void {
  if (rest.length === 0) {
    return void (value === undefined ? Reflect.deleteProperty(container, key) : Reflect.set(container, key, value));
  }
  let child = Reflect.get(container, key);
  if (!copies.has(child)) copies.add(child = Array.isArray(child) ? [...child] : { ...child });
  Reflect.set(container, key, child);
  replace(child, rest, value, copies);
}
