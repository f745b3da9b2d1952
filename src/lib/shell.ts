// Commands written out for a person to type.

import process from "node:process";

/** How the user runs the script at `path`. */
export function commandLine({ path }: { path: string }): string {
  return `${process.versions.deno ? "deno run -A" : "node"} ${shellWord(path)}`;
}

export function shellWord(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  return process.platform === "win32" ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`;
}
