// Texts that change whenever the files from which Codex takes its catalog do.

import { homedir } from "node:os";
import { join } from "node:path";
import { entriesIfAny, statIfAny } from "../../lib/optional-files.ts";
import { lineageOf } from "../../lib/same-file.ts";
import { codexPath } from "./names.ts";

const SYSTEM_FOLDER = "/etc/codex";
const SKILL_FILES = ["SKILL.md", "openai.yaml"];
const MAX_SKILL_DEPTH = 6;
/** A marketplace, a plugin and its version. */
const PLUGIN_DEPTH = 3;
/** For each root. The workspace is not trusted, and links may form a loop. */
const MAX_FOLDERS = 2000;

export function configurationStamp(workspace: string): string {
  const folders = [codexPath(), SYSTEM_FOLDER, ...lineageOf(workspace).map((folder) => join(folder, ".codex"))];
  const files = folders.map((folder) => join(folder, "config.toml"));
  return workspace + stampOf([...files, ...filesUnder(codexPath("plugins", "cache"), PLUGIN_DEPTH)]);
}

export function skillsStamp(workspace: string): string {
  const local = lineageOf(workspace).flatMap((folder) => [join(folder, ".agents"), join(folder, ".codex")]);
  const roots = new Set([codexPath(), SYSTEM_FOLDER, join(homedir(), ".agents"), ...local]);
  return stampOf([...roots].flatMap((root) => filesUnder(join(root, "skills"), MAX_SKILL_DEPTH, SKILL_FILES)));
}

/** The nearest first: all files, or those with one of these names. */
function filesUnder(root: string, maxDepth: number, names?: string[]): string[] {
  const files: string[] = [];
  const folders = [{ path: root, depth: 0 }];
  for (const { path, depth } of folders) {
    for (const entry of entriesIfAny(path)) {
      const inner = join(path, entry.name);
      if (!(entry.isSymbolicLink() ? statIfAny(inner) : entry)?.isDirectory()) {
        if (names?.includes(entry.name) ?? true) files.push(inner);
      } else if (depth < maxDepth && folders.length < MAX_FOLDERS && !/^(\.git|node_modules)$/.test(entry.name)) {
        folders.push({ path: inner, depth: depth + 1 });
      }
    }
  }
  return files;
}

function stampOf(files: string[]): string {
  return JSON.stringify(files.map((file) => {
    const { ino, size, ctimeMs } = statIfAny(file) ?? {};
    return [file, ino, size, ctimeMs];
  }));
}
