// The files of a folder or a glob, as evidence.

import { realpathSync } from "node:fs";
import { resolve, sep } from "node:path";
import { listFiles } from "../../lib/list-files.ts";
import { statIfAny } from "../../lib/optional-files.ts";
import { WHOLE } from "./excerpt.ts";
import { inside, MAX_FILES, readFile } from "./files.ts";
import type { Gathering } from "./gathering.ts";

/** The files of a folder or glob, from the workspace. Errors are clauses. */
export function filesNamedBy(source: string, workspace: string, most: number): string[] {
  const parts = source.replaceAll(sep, "/").split("/");
  // The longest start that is a folder, and then the glob.
  const length = parts.findLastIndex((_, at) => statIfAny(resolve(workspace, parts.slice(0, at + 1).join("/")))) + 1;
  const folder = inside(workspace, parts.slice(0, length).join("/"));
  const paths = listFiles(realpathSync(workspace), folder, parts.slice(length).join("/") || "**", most);
  if (paths.length === 0) throw new Error("it matches no file, or only files that .gitignore excludes");
  if (paths.length > most) throw new Error(`it matches over ${most} files`);
  return paths;
}

export async function addFiles(source: string, into: Gathering): Promise<void> {
  const paths = filesNamedBy(source, into.workspace, MAX_FILES);
  for (const path of paths) {
    await into.admitOrNote([path], async () => {
      const { lines } = await readFile(path, WHOLE, into);
      into.addHeading(`==> ${JSON.stringify(path)} <==`);
      into.add(lines);
    });
  }
  if (into.leftOut.length === paths.length) throw new Error(`none of its files can be sent (${into.leftOut[0]})`);
}
