// Values whose label is on another line: the name of the block around them, or the kind of their document.

import { classifyName, type SecretName } from "../names.ts";
import { allMatches } from "../rules.ts";
import { type Labelled, linesOf, valueIn } from "./labelled.ts";

/** Each captures a block's name, and looks ahead at its body. */
const BLOCKS = {
  "Terraform's variable": /\b(?:variable|output) "([\w-]{2,80})" ?\{(?=([^}]{0,600}))/g,
  "JSON's object": /"([\w.-]{2,80})": ?\{(?=([^{}]{0,600}))/g,
  "YAML's mapping":
    /^ {0,40}([\w.-]{2,80}):(?=((?:\r?\n {1,40}(?:type|description|default|value|required|sensitive|noecho):.{0,200}){1,6}))/gim,
};
const BLOCK_VALUE = /\b(?:default|value)(?:"? {0,20}[=:] {0,20}("[^"\n]*"|'[^'\n]*')|: ([^\s"']+)$)/gim;

export function readBlocks(text: string): Labelled[] {
  return Object.values(BLOCKS).flatMap((block) => allMatches(block, text)).flatMap((block) => {
    const name = classifyName(block[1] ?? "");
    const offset = block.index + block[0].length;
    return name ? allMatches(BLOCK_VALUE, block[2] ?? "").map((entry) => lastValueOf(entry, offset, name)) : [];
  });
}

const LIST = /^ {0,40}([\w.-]{2,80}):(?=((?:\r?\n {0,40}- \S{1,512}$){1,200}))/gm;
const ITEM = /- (\S+)/g;

/** A list under a secret's name often holds the names of secrets, so its items must look like secrets themselves. */
export function readLists(text: string): Labelled[] {
  return allMatches(LIST, text).flatMap(({ 0: head, 1: label = "", 2: body = "", index }) => {
    const name = classifyName(label);
    if (!name) return [];
    return allMatches(ITEM, body).map((item) => lastValueOf(item, index + head.length, { ...name, ambiguous: true }));
  });
}

const SECRET_KIND = /\bkind"?: ?["']?Secret\b/;
const DATA = /^([\s+-]*)"?(?:data|stringData)"?: ?\{?\s*$/;
const ENTRY = /^[\s+-]*(?:"?[\w.-]+"?:(?: |$))?/;
const INLINE_DATA = /\b(?:data|stringData)\\?"?: ?\{(?=([^{}\n]{1,16384}))/g;
const INLINE_ENTRY = /: ?(?:\\?"([^"\\]*)|([^\s,"]+))/g;
const SECRET: SecretName = { kind: "secret", ambiguous: false };

/** All the data of a Kubernetes Secret, whatever its entries are called. `kind` may come before or after. */
export function readSecretDocuments(text: string): Labelled[] {
  let end = 0;
  return text.split(/^(?=---|- apiVersion:)/m).flatMap((document) => {
    const offset = (end += document.length) - document.length;
    if (!SECRET_KIND.test(document)) return [];
    const inline = allMatches(INLINE_DATA, document).flatMap(({ 0: head, 1: body = "", index }) =>
      allMatches(INLINE_ENTRY, body).map((entry) => lastValueOf(entry, offset + index + head.length, SECRET))
    );
    return [...inline, ...indentedData(document, offset)];
  });
}

function indentedData(document: string, offset: number): Labelled[] {
  const values: Labelled[] = [];
  let dataIndent = Infinity;
  for (const { text, start } of linesOf(document)) {
    const indent = text.search(/[^\s+-]/);
    if (indent < 0 || text[indent] === "#") continue;
    if (indent <= dataIndent) dataIndent = DATA.exec(text)?.[1]?.length ?? Infinity;
    else {
      const key = ENTRY.exec(text)?.[0] ?? "";
      values.push({ name: SECRET, ...valueIn(text.slice(key.length).replace(/,$/, ""), offset + start + key.length) });
    }
  }
  return values;
}

/** The value is the last group that took part, and ends the match. */
function lastValueOf(entry: RegExpExecArray, offset: number, name: SecretName): Labelled {
  const value = entry.findLast((group) => group !== undefined) ?? "";
  return { name, ...valueIn(value, offset + entry.index + entry[0].length - value.length) };
}
