// The files that the user names.

import { isAbsolute, resolve } from "node:path";
import { clauseOf, failure } from "../../lib/errors.ts";
import { hasCode, readText } from "../../lib/files.ts";
import { clip } from "../../lib/text.ts";

export const SCHEMA_VARIABLE = "TRIPOD_SCHEMA";
export const OUTPUT_VARIABLE = "TRIPOD_OUTPUT";

export const MAX_BYTES_PER_CHARACTER = 3;

export function readNamedFile(name: string, workspace: string | undefined, maxCharacters: number): string {
  const path = locate(name, workspace);
  try {
    return readText(path, maxCharacters * MAX_BYTES_PER_CHARACTER);
  } catch (error) {
    const [isAbsent, cause] = [hasCode(error, "ENOENT"), clauseOf(error)];
    throw failure("unreadable_file", {
      en: `${clip(path, 300)} cannot be read: ${
        isAbsent ? "there is no such file" : clip(cause.en, 200)
      }. Check the path and the file.`,
      zh: `无法读取 ${clip(path, 300)}：${cause.zh}。请检查路径和文件。`,
    });
  }
}

export function locate(name: string, workspace: string | undefined): string {
  if (isAbsolute(name) || workspace) return resolve(workspace ?? "", name);
  throw failure("unknown_workspace", {
    en: `The workspace is not known here. Give ${clip(name, 300)} as an absolute path.`,
    zh: `这里无法得知工作区。请用绝对路径给出 ${clip(name, 300)}。`,
  });
}
