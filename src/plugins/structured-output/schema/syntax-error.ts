// A schema that does not parse, for a person: where, and in English the parser's own words too.

import type { Unparsed } from "../../../lib/document.ts";
import { failure, type PluginError } from "../../../lib/errors.ts";
import { unfence } from "../../../lib/json.ts";

/** The last is what `parseDocument` said of `text`. */
export function syntaxError(text: string, name: string, { error, format, ...place }: Unparsed): PluginError {
  // V8 adds a line and a column only to some messages, and only in newer versions.
  const [, cause = error, position] = /^(.* at position (\d+))(?: \(line \d+ column \d+\))?$/.exec(error) ?? [];
  const before = position === undefined ? undefined : unfence(text).slice(0, Number(position)).split("\n");
  const line = before?.length ?? place.line;
  const column = before && before.at(-1)!.length + 1;
  const fault = line
    ? `第 ${line} 行${column ? `第 ${column} 列` : ""}有 ${format} 语法错误`
    : `它不是单个可用的 ${format} 文档`;
  return failure("invalid_schema", {
    en: `The schema ${name && `${name} `}is ${cause}${
      column ? ` (line ${line} column ${column})` : ""
    }. Correct it and set it again.`,
    zh: `无法解析 Schema${name && ` ${name}`}：${fault}。请更正后重新设置。`,
  });
}
