// The secrets in the environment and in the workspace's `.env` files. They are read for the door alone, to be masked.

import { join } from "node:path";
import process from "node:process";
import { entriesIfAny, textIfAny } from "../lib/optional-files.ts";
import { isAllowed } from "../lib/permissions.ts";
import { type Known, knownFrom } from "../lib/redact/known.ts";
import { isEnvFile } from "../lib/redact/secret-files.ts";

/** Far enough for `apps/web/.env`, and few enough for every call. */
const MAX_DEPTH = 2;
const MAX_FOLDERS = 200;
/** Each costs a pass over the text, and the workspace is not trusted. */
const MAX_SPELLINGS = 4000;

const VARIABLE = /^[ \t]*(?:export )?([\w.-]+)[ \t]*[=:][ \t]*(?:(["'`])((?:\\.|[^\\]){0,8192}?)\2|(.*))/gm;

export function localSecrets(workspace: string | undefined): Known[] {
  const environment = isAllowed({ name: "env" }) ? Object.entries(process.env) : [];
  const inFiles = workspace ? envFilesIn(workspace).flatMap((path) => variablesIn(textIfAny(path))) : [];
  return [...environment, ...inFiles].flatMap(([name, value = ""]) => knownFrom(name, value)).slice(0, MAX_SPELLINGS);
}

function variablesIn(text: string): [name: string, value: string][] {
  return [...text.matchAll(VARIABLE)].map(([, name = "", , quoted, bare = ""]) => [
    name,
    quoted?.replace(/\\(["\\$])/g, "$1") ?? bare.replace(/\s#.*/, ""),
  ]);
}

/** The nearest first. */
function envFilesIn(workspace: string): string[] {
  const files: string[] = [];
  const folders = [{ path: workspace, depth: 0 }];
  for (const { path, depth } of folders) {
    for (const entry of entriesIfAny(path)) {
      if (!entry.isDirectory()) {
        if (isEnvFile(entry.name)) files.push(join(path, entry.name));
      } else if (depth < MAX_DEPTH && folders.length < MAX_FOLDERS && !/^\.|^node_modules$/.test(entry.name)) {
        folders.push({ path: join(path, entry.name), depth: depth + 1 });
      }
    }
  }
  return files;
}
