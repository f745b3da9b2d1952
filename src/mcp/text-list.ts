// An approval for a client that cuts the message's lines and cannot scroll them, but scrolls a field's options.

import type { ApprovalRequest, Room } from "../core/user.ts";
import { visible } from "../lib/text.ts";

/** The default limit of a request fills about a thousand. */
const MAX_OPTIONS = 5000;

/** The request's parameters. They put before the form's fields one that is only there to be read. */
export function withTextList(
  form: { properties: object },
  { brief, facts, text, textFile }: ApprovalRequest,
  { columns, rows, listColumns }: Required<Room>,
): { message: string; requestedSchema: object } {
  const oneLine = (line: string): string => spelledOut(line.replace(/\s*\n\s*/g, " "));
  const wrapAll = (lines: string[], width: number): string[] => lines.flatMap((line) => wrap(oneLine(line), width));
  const file = `Full text: ${textFile}`;
  const message = [[...brief, file], brief].map((lines) => wrapAll(lines, columns)).find(({ length }) =>
    length <= rows
  );
  // The margin keeps the text from passing as the prompt's own, and tells a line's start from its rest.
  const body = text.split("\n").flatMap((line) =>
    wrap(spelledOut(line), listColumns - 2).map((part, index) => `${index ? "┆" : "│"} ${part}`.trimEnd())
  );
  const end = body.length > MAX_OPTIONS ? "The rest is only in the file." : "End of the text.";
  const titles = [...wrapAll([...facts, file], listColumns), ...body.slice(0, MAX_OPTIONS), end];
  const list = {
    type: "string",
    title: "Text",
    description: "Press → and scroll to read all that is sent.",
    oneOf: titles.map((title, index) => ({ const: `${index}`, title })),
  };
  return {
    message: (message ?? brief.map(oneLine)).join("\n"),
    requestedSchema: { ...form, properties: { text: list, ...form.properties } },
  };
}

/** The client quotes and escapes an option with any blank but a lone space inside it, and then cuts off its end. */
function spelledOut(line: string): string {
  return visible(line).replaceAll("\t", "  ")
    .replace(/[^\S ]/g, (blank) => `\\u{${blank.charCodeAt(0).toString(16)}}`)
    .replace(/^ +| {2,}/g, (run) => "·".repeat(run.length));
}

/** Breaks at a space where there is one, and loses nothing else. What may be wide counts as two columns. */
function wrap(line: string, columns: number): string[] {
  const parts: string[] = [];
  let [part, width] = ["", 0];
  const widthOf = (text: string): number => text.replace(/[\u1100-\u{10ffff}]/gu, "..").length;
  for (const character of line) {
    while (width + widthOf(character) > columns) {
      const cut = part.lastIndexOf(" ") + 1 || part.length;
      parts.push(part.slice(0, cut));
      part = part.slice(cut);
      width = widthOf(part);
    }
    part += character;
    width += widthOf(character);
  }
  return [...parts, part].map((row) => row.trim()).filter((row, index) => row || index === 0);
}
