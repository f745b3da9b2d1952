// Values assigned to a name, in config files, source code, query strings and logs alike.

import { classifyName, NAME_HINT, type SecretName } from "../names.ts";
import { hintedIn, matchAt, textBefore } from "../rules.ts";
import { SAMPLE_LENGTH, wordsOf } from "../shapes.ts";
import type { Range } from "../spans.ts";
import { isSecretFor } from "../values.ts";
import { isCodeOrProse } from "./bare-words.ts";
import type { Labelled } from "./labelled.ts";

// Each syntax captures a name and ends where the value begins.

const IN_CODE = [
  // name: Type = "value", name As Type = "value", name TYPE(9) = "value", name[] = "value"
  /(?<![\w.-])(\w{2,80})(?:\??: ?&?[\w.[\]<>|? ]{1,30}?| (?:As )?[Ss]tring| [A-Z]{3,8}\(\w{1,4}\)|\[\d*\]) ?= ?(?=N?["'`])/g,
  // define("name", "value"), get("name", default="value"), find("name").type("value"), set "name" "value"
  /(?:\((?:By\.\w{2,20},)? ?|set )["'][#-]{0,2}([\w.:-]{2,80})["'](?:, ?(?:default=)?(?=["'][^\n]{1,200}?["']\s?\))|\)\.(?:fill|type|send_?[kK]eys)\(| (?="))/g,
  // setName("value"), getenv("name") || "value"
  /(?:\.|string )(\w{2,80})[({](?=["'])/g,
  /\b([A-Z][A-Z\d_]{2,80})(?:["'][\])])? (?:\|\||\?[?:]|or) (?=["'])/g,
  // setValue("value", forKey: "name")
  /\((?="[^"\n]{1,200}", for\w{1,20}: ?"([\w.-]{2,80})")/g,
];

const IN_MARKUP = [
  // | name | value |
  /^\| {0,8}[*`]{0,2}([A-Za-z][\w -]{1,30}?)[*`]{0,2} {0,40}\| {0,8}(?=[^\s|]{0,200}\d[^\s|]{0,200} {0,80}\|\r?$)/gm,
  // <name>value</name>
  /<([\w:.-]{2,80})(?: [^<>]{0,80})?>\s{0,40}(?:<!\[CDATA\[)?(?=[^<>\n]{1,512}(?:\]\]>)?\s{0,40}<\/)/g,
  // <entry key="name">value, and property lists
  /(?:\b(?:name|key)="|<key>)([\w:. -]{2,80})(?:"|<\/key>\s{0,40}<string)>/g,
];

const IN_RECORDS = [
  // A field that holds the name, and a later one of the same record that holds the value
  /(?:name|key|<input type)\\?"? {0,8}(?:[=:>]|(?<=--name) ) ?\\?["']?([\w:./-]{2,80})(?![\w:./-])(?:(?![ ,"](?:name|key)\\?"? {0,8}[=:]|[{}]|\/>|\n *- |\n\n)[^]){1,120}?(?:value\\?"? {0,8}[=:>]|--value ) ?/gi,
];

const IN_COMMANDS = [
  // --name value, ENV name value, aws configure set name value
  /(?:(?<![\w-])(?:--?|:(?=\S{2,80} "))|\b(?:define(?= \w{2,80} {1,8}")|ENV|ARG|set[qx]?|[sS]et[eE]nv|SET)(?: -\w{1,3})? )([A-Za-z][\w./:-]{1,80})[ \t]{1,8}(?:<<< )?(?![-=<|>])/g,
  // The same in a list of arguments
  /--([\w.-]{2,80})(?:["'], ?(?=["'][^-])|["']?\r?\n {0,40}- (?!["']?-))/g,
];

const IN_SETTINGS = [
  // name=value, "name": value, ['name'] => value, **name**: value, name <- "value", "name" to "value"
  /(?<![\w.-]|["']@[\w-]{1,40}\/)([\w.-]{2,80}|contraseña|パスワード|비밀번호|[Пп]ароль)(?:\\{0,7}["'`]\]?|\*\*|&quot;)?[ \t]{0,40}(?:=>|(?:[:?]|\|\|)=|(?:===?|<-|(?<= )->|(?<=" )to)(?= ?["'])|=(?!=)|:(?!:)(?:\*\*(?= ))?|[：＝]|%3D)[ \t]{0,40}/g,
  // name value, alone on a line, as in redis.conf, netrc or a Gradle file
  /^[ \t]{0,40}([\w.-]{2,80})[ \t]{1,40}(?=(?:[^\s=:(]\S{2,200}|["'][^\n"']{1,200}["'];?)[ \t]{0,8}\r?$)/gm,
];

const SYNTAXES = [
  { patterns: IN_CODE, hint: ['"', "'", "`"] },
  { patterns: IN_MARKUP, hint: ["<", "|"] },
  { patterns: IN_RECORDS, hint: ["value"] },
  { patterns: IN_COMMANDS, hint: ["-", '"', "env ", "arg ", "set"] },
  { patterns: IN_SETTINGS, hint: NAME_HINT },
];

const OPENING_QUOTE =
  /(?:[brufN@]|(?<=(?:":|=) ?)\r?\n[ \t]{1,40}|\[\s{0,40}|[A-Za-z_.:[\]]{0,30}(?:Str|String|from|Secret|\]byte|GetBytes)\()?(\\{0,7}(?:"""|["'`“‘「])|&quot;|(?<=;\w{3,8}=)\{)/y;
const CLOSING_QUOTES: Record<string, string> = { "“": "”", "‘": "’", "「": "」", "{": "}" };
const BLOCK_SCALAR = /[|>][+-]?\r?\n[ \t]+/y;
/** Ends at white space, a quote, an escaped line break, a closing tag or the next name=value pair. */
const BARE_VALUE =
  /[^]*?(?=[\s"'`，。；、）]|\\+["']|\\r\\n|\\n(?:[\w .-]{0,40}[=:"\\]|$)|<\/|\]\]>|%26\w{1,40}%3D|[;&,][\w .-]{1,40}[=:]|$)/y;
/** In a line of an env file, everything up to white space is the value. */
const ENV_VALUE = /\S*/y;
const FURTHER_WORDS = /(?:(?: [A-Za-z\d-]{1,30}){2,23}| [A-Za-z]{0,20}\d{1,6}[!@$%^&*]{0,3})(?=[ \t]*\r?$)/my;

const ENV_LOOKUP = /^(?:process|os|env|config|settings)\.|^[\w.]+[([]["')]/;

export function readAssignments(text: string): Labelled[] {
  const values: Labelled[] = [];
  for (const syntax of hintedIn(text, SYNTAXES).flatMap(({ patterns }) => patterns)) {
    syntax.lastIndex = 0;
    for (let match = syntax.exec(text); match; match = syntax.exec(text)) {
      const label = classifyName(match[1] ?? "");
      const name = label && inContext(label, match);
      const value = name && literalAfter(text, match, name);
      if (!value) continue;
      values.push({ ...value, name });
      syntax.lastIndex = value.end;
    }
  }
  return values;
}

/** Right after a user's name, "pass" has only one meaning. */
function inContext(name: SecretName, match: RegExpExecArray): SecretName {
  const followsUser = /\b(?:user(?:name)?|login)["']? ?[:=]/i.test(textBefore(match, 80));
  return name.kind === "password" && followsUser ? { ...name, ambiguous: false } : name;
}

/** Only a sample is read until it seems a secret, so that a line of many names costs linear time. */
function literalAfter(text: string, match: RegExpExecArray, name: SecretName): Range | undefined {
  const position = match.index + match[0].length;
  const opening = matchAt(OPENING_QUOTE, text, position);
  if (!opening) return bareValue(text, match, name);
  const start = position + opening[0].length;
  const quote = opening[1] ?? "";
  const sample = text.slice(start, start + SAMPLE_LENGTH);
  const literal = sample.slice(0, quotedEnd(sample, 0, quote));
  // In `"password=" + value` the quote closes a string instead of opening one.
  const closesString = /^(?:\s|[+,;)\]}.](?:\s|$)|[+.,]\$?[A-Za-z_.]+(?:[+.,;()]|$))/.test(literal);
  if (closesString || spellsName(literal, match) || !isSecretFor(name, literal, quote === "'")) return undefined;
  return { start, end: quotedEnd(text, start, quote) };
}

/** As a constant or a usage line does: `TXT_kPSK = "kPSK"`, `--client-secret=CLIENT-SECRET`. */
function spellsName(value: string, { 1: name = "" }: RegExpExecArray): boolean {
  const [words, whole] = [wordsOf(value), wordsOf(name).join("")];
  return words.length > 1 ? whole.includes(words.join("")) : whole.endsWith(value.toLowerCase());
}

/** Where the quote closes, or else where the line ends, since the text may be cut off. */
function quotedEnd(text: string, start: number, opening: string): number {
  const closing = CLOSING_QUOTES[opening] ?? opening;
  let end = start;
  while (end < text.length && !text.startsWith(closing, end) && !"\r\n".includes(text.charAt(end))) {
    end += text[end] === "\\" && /["'\\]/.test(text.charAt(end + 1)) ? 2 : 1;
  }
  return end;
}

function bareValue(text: string, match: RegExpExecArray, name: SecretName): Range | undefined {
  const position = match.index + match[0].length;
  const start = position + (matchAt(BLOCK_SCALAR, text, position)?.[0].length ?? 0);
  const sample = text.slice(start, start + SAMPLE_LENGTH);
  const before = textBefore(match, 40);
  const startsLine = /(?:^|\n|\\n)[\s\d>+→-]*$/.test(before);
  const isEnvLine = /^[A-Z\d_]+=$/.test(match[0]) && /(?:^|\n)(?:export )?$/.test(before) && !/\\n/.test(sample);
  const word = wordAt(sample, 0, isEnvLine);
  const furtherWords = startsLine && matchAt(FURTHER_WORDS, sample, word.length)?.[0] || "";
  if (!isSecretFor(name, word + furtherWords) || spellsName(word, match)) return undefined;
  const after = sample.slice(word.length + furtherWords.length);
  if (match[1] === "PWD" && /^(?:\/|[A-Z]:[\\/])/.test(word)) return undefined;
  if (isEnvLine ? ENV_LOOKUP.test(word) : isCodeOrProse({ before, lead: match[0], word, after })) return undefined;
  return { start, end: start + wordAt(text, start, isEnvLine).length + furtherWords.length };
}

function wordAt(text: string, start: number, isEnvLine: boolean): string {
  const word = matchAt(isEnvLine ? ENV_VALUE : BARE_VALUE, text, start)?.[0] ?? "";
  return isEnvLine ? word : word.replace(/(?<=[^,;)}\]])[,;)}\]]{1,4}$/, "");
}
