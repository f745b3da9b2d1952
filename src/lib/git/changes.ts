// What has changed in a repository, with each changed file whole, so that it can be masked before it is cut.

import type { Git } from "./run.ts";

export interface Change {
  /** The path before, then the path after. */
  paths: string[];
  header: string;
  /** Every line of both versions, each after a space, a plus or a minus. */
  lines: string[];
}

const PATCH = [
  "--patch",
  "--unified=100000000",
  "--find-renames",
  "--relative",
  "--no-color",
  "--no-ext-diff",
  "--no-textconv",
  // To tell whether a submodule is dirty, git would run in it, under that one's own configuration.
  "--ignore-submodules=dirty",
  "--submodule=short",
];

/** From `revision` to the working tree, or across a range such as `a..b`. Only the folder that git runs in counts. */
export async function changesSince(revision: string | undefined, git: Git): Promise<[Change[], untracked: string[]]> {
  const [from, to] = await endsOf(revision, git);
  // Unlike `git diff`, these never write the index.
  const patch = await (to ? git("diff-tree", ...PATCH, from, to, "--") : git("diff-index", ...PATCH, from, "--"));
  const untracked = to ? "" : await git("ls-files", "--others", "--exclude-standard", "-z");
  if (patch === undefined || untracked === undefined) {
    throw new Error("git could not make it from what is on this disk");
  }
  return [patch.split(/(?<=\n)(?=diff --git )/).filter(Boolean).map(toChange), untracked.split("\0").filter(Boolean)];
}

/** Object ids, so that nothing of the caller's reaches the command that makes the diff. */
async function endsOf(revision: string | undefined, git: Git): Promise<[from: string, to?: string]> {
  async function commitOf(name: string): Promise<string> {
    const id = /^-|\0/.test(name) ? "" : (await git("rev-parse", "--verify", `${name || "HEAD"}^{commit}`))?.trim();
    if (id && /^[a-f\d]+$/.test(id)) return id;
    throw new Error(`${JSON.stringify(name)} is no revision of this repository`);
  }
  if (!revision) {
    // Before the first commit, everything is new.
    return [await commitOf("").catch(async () => (await git("hash-object", "-t", "tree", "--stdin"))?.trim() ?? "")];
  }
  const [, first = revision, dots, second = ""] = /^(.*?)(\.{2,3})(.*)$/.exec(revision) ?? [];
  const from = await commitOf(first);
  if (!dots) return [from];
  const to = await commitOf(second);
  const base = dots === ".." ? from : (await git("merge-base", from, to))?.trim();
  if (!base) throw new Error("its two revisions have no common ancestor");
  return [base, to];
}

function toChange(patch: string): Change {
  const all = patch.replace(/\n$/, "").split("\n");
  const hunk = all.findIndex((line) => line.startsWith("@@ "));
  const header = hunk < 0 ? all : all.slice(0, hunk);
  const renamed = header.flatMap((line) => /^rename (?:from|to) (.*)/s.exec(line)?.[1] ?? []).map(unquote);
  // Without a rename, the first line gives one path twice.
  const both = header[0]?.slice("diff --git ".length) ?? "";
  return {
    paths: renamed.length > 0 ? renamed : [unquote(both.slice(0, both.length >> 1)).slice("a/".length)],
    header: header.filter((line) => !line.startsWith("index ")).join("\n"),
    lines: all.slice(header.length + 1),
  };
}

/** Git quotes an unusual path as C does. */
function unquote(path: string): string {
  if (!path.startsWith('"')) return path;
  return path.slice(1, -1).replace(
    /\\(?:(\d{3})|(.))/g,
    (_, octal, letter) =>
      octal ? String.fromCharCode(parseInt(octal, 8)) : "\x07\b\t\n\v\f\r"["abtnvfr".indexOf(letter)] ?? letter,
  );
}
