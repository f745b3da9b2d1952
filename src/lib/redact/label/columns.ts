// Values under a column's name: in CSV, in Markdown, in a database client's output and in SQL's INSERT.

import { classifyName, NAME_HINT, type SecretName } from "../names.ts";
import { allMatches, matchAt } from "../rules.ts";
import type { Range } from "../spans.ts";
import { type Labelled, type Line, linesOf, valueIn } from "./labelled.ts";

/** A quoted cell is matched whole, so that a separator inside it is passed over. */
const SEPARATORS = [/\\\||([|│])/g, /(\t)/g, /"[^"]*"|(,)/g, /"[^"]*"|(;)/g, /(?<=\S)( {2,})/g];
const HEADING = /^(?:#\w*|[*_]{0,2}\p{L}[\p{L}\d _.#/-]{0,40}(?: ?\([^()]{1,30}\))?\*{0,2})?$/u;
const RULE = /^[\s|+:=─┼├┤-]+$/;
const MAX_HEADER_LENGTH = 2000;

interface Table {
  separator: RegExp;
  names: (SecretName | undefined)[];
  /** Lists of names in code resemble a header. A rule under it, CSV's lack of spaces or a column of users settles the doubt. */
  isCertain: boolean;
}

export function readTables(text: string): Labelled[] {
  const values: Labelled[] = [];
  let table: Table | undefined;
  let rows = 0;
  for (const line of linesOf(text)) {
    if (table && RULE.test(line.text)) {
      table.isCertain ||= rows === 0 && /[-=─]{2}/.test(line.text);
      continue;
    }
    const cells = table ? cellsOf(line, table.separator) : [];
    if (table?.names.length !== cells.length) {
      // One ragged row does not end a table that has had rows.
      const next = tableHeadedBy(line, text);
      if (next || rows === 0 || cells.length < 2) [table, rows] = [next, 0];
      continue;
    }
    rows++;
    for (const [column, cell] of cells.entries()) {
      const name = table.names[column];
      if (name) values.push({ ...cell, name: table.isCertain ? name : { ...name, ambiguous: true } });
    }
  }
  return values;
}

function tableHeadedBy(line: Line, text: string): Table | undefined {
  if (line.text.length > MAX_HEADER_LENGTH || !NAME_HINT.test(line.text)) return undefined;
  for (const separator of SEPARATORS) {
    const headings = cellsOf(line, separator).map(({ start, end }) => text.slice(start, end));
    if (headings.filter(Boolean).length < 2 || !headings.every((heading) => HEADING.test(heading))) continue;
    // A list in code ends in its separator; only bars also frame a row.
    if (headings.at(-1) === "" && separator !== SEPARATORS[0]) continue;
    const names = headings.map((heading) => heading.split(" ").length > 3 ? undefined : classifyName(heading));
    const isCertain = !/^\s|[,;] |[|│]| {2}/.test(line.text) || /^[A-Z].* {2}(?:User|USER|Login)/.test(line.text);
    if (names.some(Boolean)) return { separator, names, isCertain };
  }
}

function cellsOf({ text, start }: Line, separator: RegExp): Range[] {
  const cells: Range[] = [];
  let from = 0;
  for (const { 0: gap, 1: isSeparator, index } of allMatches(separator, text)) {
    if (!isSeparator) continue;
    cells.push(valueIn(text.slice(from, index), start + from));
    from = index + gap.length;
  }
  return [...cells, valueIn(text.slice(from), start + from)];
}

const INSERT = /\b(?:insert|replace)\s[^()]{1,120}\(([^()]{1,2000})\)\s{0,40}values\s{0,40}(?=\()/gi;
const SQL_TOKEN = /\s*(?:[NE]?('(?:[^'\\]|''|\\.){0,4096}'|"[^"]{0,4096}")|([(),])|[^\s(),;'"]+)/y;

export function readInserts(text: string): Labelled[] {
  const values: Labelled[] = [];
  for (const { 0: head, 1: columns = "", index } of allMatches(INSERT, text)) {
    const names = columns.split(",").map((column) => classifyName(column));
    let [position, depth, column] = [index + head.length, 0, 0];
    for (let token; (token = matchAt(SQL_TOKEN, text, position));) {
      const { 0: whole, 1: literal, 2: mark } = token;
      if ((depth === 0 && !mark) || /^\s*(?:insert|replace)$/i.test(whole)) break;
      position += whole.length;
      const name = names[column];
      if (literal && name) values.push({ name, ...valueIn(literal, position - literal.length) });
      if (mark === "(") depth++;
      if (mark === ")") depth--;
      if (mark === "," && depth <= 1) column = depth === 1 ? column + 1 : 0;
    }
  }
  return values;
}
