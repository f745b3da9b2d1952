// Walks a JSON value, and tells the masker which label each text in it stands under.

import { isObject, type Json, type JsonObject, typeOf } from "../json.ts";
import { classifyName } from "./names.ts";

type Mask = (text: string, label?: string) => string;

/** Masks strings and keys. A number under a secret's name becomes a mask too. */
export function maskJson(node: Json, mask: Mask, label = ""): Json {
  if (Array.isArray(node)) {
    const [header] = node;
    return node.map((item, index) =>
      !classifyName(label) && index > 0 && Array.isArray(header) && Array.isArray(item) &&
        item.length === header.length && header.length > 1
        ? item.map((cell, at) => maskJson(cell, mask, flagOf(item[at - 1]) ?? textOf(header[at])))
        : maskJson(item, mask, flagOf(node[index - 1]) ?? label)
    );
  }
  if (isObject(node)) {
    const keys = maskNames(Object.keys(node), mask);
    // Unlike assignment, fromEntries makes __proto__ an ordinary key.
    return Object.fromEntries(
      Object.entries(node).map(([key, item]) => [keys.get(key), maskJson(item, mask, labelOf(node, key, label))]),
    );
  }
  if (typeof node !== "string" && typeOf(node) !== "number") return node;
  const masked = mask(String(node), label);
  return masked === String(node) ? node : masked;
}

/** What to call each name. Names that differ only in a secret are numbered, and so stay apart. */
export function maskNames(names: string[], mask: Mask): Map<string, string> {
  const taken = new Set(names);
  let clashes = 1;
  return new Map(names.map((name) => {
    const masked = mask(name);
    let alias = masked;
    while (masked !== name && taken.has(alias)) alias = `${masked} ${++clashes}`;
    taken.add(alias);
    return [name, alias];
  }));
}

/** Every member of a Kubernetes Secret's data inherits this label. */
const SECRET_DATA = "secret data";

function labelOf(parent: JsonObject, key: string, inherited: string): string {
  if (inherited === SECRET_DATA || (parent.kind === "Secret" && /^(?:data|stringData)$/.test(key))) return SECRET_DATA;
  return /^(?:value|default)$/i.test(key) ? textOf(parent.name ?? parent.Name ?? parent.key) ?? inherited : key;
}

function textOf(value: Json | undefined): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** In an argument list, a flag names the item after it. */
function flagOf(item: Json | undefined): string | undefined {
  return typeof item === "string" && /^--[\w-]+$/.test(item) ? item : undefined;
}
