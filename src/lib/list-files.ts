// The files of a folder or a glob that `.gitignore` does not exclude. It needs no git, and follows no link.

import ignore, { type Ignore } from "ignore";
import { readdirSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { statIfAny, textIfAny } from "./optional-files.ts";

const MAX_ENTRIES = 200_000;
const MAX_ALTERNATIVES = 64;

interface IgnoreFile {
  folder: string;
  rules: Ignore;
}

/** Paths from `root`, in order. Gives those in `folder` that match `glob`, and stops once it has more than `most`. */
export function listFiles(root: string, folder: string, glob: string, most: number): string[] {
  // A pattern of .gitignore is a glob. Unlike a glob, it would take all that is in a folder that it matches.
  const wanted = ignore({ ignorecase: false, allowRelativePaths: true }).add([
    ...alternativesOf(glob).map((one) => `/${one}`),
    "!*/",
  ]);
  const files: string[] = [];
  let seen = 0;

  function visit(current: string, outer: IgnoreFile[]): void {
    const ignoreFiles = [...outer, ignoreFileIn(current)];
    for (const entry of readdirSync(current, { withFileTypes: true }).sort((a, b) => a.name < b.name ? -1 : 1)) {
      if (++seen > MAX_ENTRIES) throw new Error("there are too many files to search (name a narrower folder)");
      const path = join(current, entry.name);
      const isInFolder = (path + sep).startsWith(join(folder, sep));
      if (files.length > most) return;
      if (entry.name === ".git" || !(isInFolder || (folder + sep).startsWith(path + sep))) continue;
      if (isIgnored(path, entry.isDirectory(), ignoreFiles)) continue;
      if (entry.isDirectory()) visit(path, ignoreFiles);
      else if (entry.isFile() && wanted.ignores(between(folder, path))) files.push(between(root, path));
    }
  }
  visit(root, inheritedBy(root));
  return files;
}

/** The nearest file that has a rule for it decides. */
function isIgnored(path: string, isFolder: boolean, ignoreFiles: IgnoreFile[]): boolean {
  return ignoreFiles.map(({ folder, rules }) => rules.test(between(folder, path) + (isFolder ? "/" : "")))
    .findLast(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
}

/** The rules of the repository that `root` is in, from its top down to just above `root`. */
function inheritedBy(root: string): IgnoreFile[] {
  const above: IgnoreFile[] = [];
  for (let folder = root; statIfAny(folder); folder = dirname(folder)) {
    if (folder !== root) above.unshift(ignoreFileIn(folder));
    if (statIfAny(join(folder, ".git"))) return [ignoreFileIn(folder, ".git/info/exclude"), ...above];
    if (folder === dirname(folder)) break;
  }
  return [];
}

function ignoreFileIn(folder: string, name = ".gitignore"): IgnoreFile {
  return { folder, rules: ignore({ allowRelativePaths: true }).add(textIfAny(join(folder, name))) };
}

/** `*.{ts,js}` is `*.ts` and `*.js`. */
function alternativesOf(glob: string): string[] {
  const globs = [glob];
  for (const one of globs) {
    const [braces, choices] = /\{([^{}]*,[^{}]*)\}/.exec(one) ?? [];
    if (braces && choices) globs.push(...choices.split(",").map((choice) => one.replace(braces, () => choice)));
    if (globs.length > MAX_ALTERNATIVES) throw new Error("it has too many alternatives");
  }
  return globs;
}

function between(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, "/");
}
