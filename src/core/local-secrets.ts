// The secrets in the environment and in the workspace's `.env` files. They are read for the door alone, to be masked.

import type { Dirent } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { entriesIfAny, statIfAny, textIfAny } from "../lib/optional-files.ts";
import { isAllowed } from "../lib/permissions.ts";
import { type Known, knownFrom } from "../lib/redact/known.ts";
import { isEnvFile } from "../lib/redact/secret-files.ts";

/** Far enough for `apps/web/.env`, and few enough for every call. */
const MAX_DEPTH = 2;
const MAX_FOLDERS = 200;
/** Each costs a pass over the text, and the workspace is not trusted. */
const MAX_SPELLINGS = 4000;

const VARIABLE = /^[ \t]*(?:export )?([\w.-]+)[ \t]*[=:][ \t]*(?:(["'`])((?:\\.|[^\\]){0,8192}?)\2|(.*))/gm;

/** Listing one with more entries takes a millisecond or more, so its listing is kept until it changes. */
const LARGE_FOLDER = 1000;
/** A folder's time is coarse, so a second change within this span may not move it. */
const SETTLED_MS = 3000;

interface Listing {
  changedAt: number;
  envFiles: string[];
  subfolders: string[];
}

const largeFolders = new Map<string, Listing>();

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
    const { envFiles, subfolders } = listingOf(path);
    files.push(...envFiles);
    const deeper = depth < MAX_DEPTH ? subfolders.slice(0, MAX_FOLDERS - folders.length) : [];
    folders.push(...deeper.map((path) => ({ path, depth: depth + 1 })));
  }
  return files;
}

function listingOf(folder: string): Listing {
  const changedAt = statIfAny(folder)?.mtimeMs ?? NaN;
  const kept = largeFolders.get(folder);
  if (kept?.changedAt === changedAt) return kept;
  const entries = entriesIfAny(folder);
  const pathsOf = (isWanted: (entry: Dirent) => boolean): string[] =>
    entries.filter(isWanted).map(({ name }) => join(folder, name));
  const listing = {
    changedAt,
    envFiles: pathsOf((entry) => !entry.isDirectory() && isEnvFile(entry.name)),
    subfolders: pathsOf((entry) => entry.isDirectory() && !/^\.|^node_modules$/.test(entry.name)),
  };
  if (entries.length > LARGE_FOLDER && Date.now() - changedAt > SETTLED_MS) largeFolders.set(folder, listing);
  return listing;
}
