// Runs git in a repository that is not trusted. Its configuration can name programs, and none of them may run.

import { devNull } from "node:os";
import { isAllowed } from "../permissions.ts";
import { readProgram } from "../programs.ts";

/** Gives git's output, or undefined if it failed. */
export type Git = (...args: string[]) => Promise<string | undefined>;

const MAX_OUTPUT_BYTES = 32 * 1024 * 1024;
const TIMEOUT_MS = 60_000;
/** All that git gets of the environment, since a harness may have mixed the workspace's `.env` into it. */
const INHERITED = ["HOME", "USERPROFILE", "XDG_CONFIG_HOME", "SystemRoot"];
/** A partial clone fetches what it lacks, through a program that its remote's settings name. */
const OFFLINE = { GIT_ALLOW_PROTOCOL: "none", GIT_NO_LAZY_FETCH: "1" };
const SETTINGS = [
  "core.fsmonitor=",
  `core.hooksPath=${devNull}`,
  "core.quotePath=false",
  "diff.suppressBlankEmpty=false",
];

/** `variable` reads the launch environment. Errors are clauses. */
export async function openGit(
  folder: string,
  variable: (name: string) => string | undefined,
  signal: AbortSignal,
): Promise<Git> {
  if (!isAllowed({ name: "run" }) || !isAllowed({ name: "env" })) {
    throw new Error(
      "a diff needs git, and so Deno's --allow-run, --allow-env, --allow-sys=uid,gid and --allow-read for git's folder",
    );
  }
  const env = { ...Object.fromEntries(INHERITED.map((name) => [name, variable(name)])), ...OFFLINE };
  const gitWith = (settings: string[]): Git => (...args) =>
    readProgram("git", ["--no-pager", "--no-optional-locks", ...settings.flatMap((one) => ["-c", one]), ...args], {
      cwd: folder,
      env,
      signal,
      maxBytes: MAX_OUTPUT_BYTES,
      timeoutMs: TIMEOUT_MS,
    });

  const git = gitWith(SETTINGS);
  // False too where core.worktree points somewhere else.
  const isInside = (await git("rev-parse", "--is-inside-work-tree"))?.trim() === "true";
  const names = isInside ? await git("config", "--list", "--name-only", "-z") : undefined;
  if (names === undefined) throw new Error("the workspace is not in a git repository that git will open");
  return gitWith([...SETTINGS, ...withoutFilters(names.split("\0"))]);
}

/** Git has no switch for all filters, so each is emptied by name. */
function withoutFilters(settingNames: string[]): string[] {
  const filters = new Set(settingNames.flatMap((name) => /^filter\.(.*)\.[^.]+$/s.exec(name)?.[1] ?? []));
  return [...filters].flatMap((name) => {
    // Other characters might not reach git as the same name.
    if (!/^[\w.-]+$/.test(name)) throw new Error("git's configuration has a filter that cannot be switched off");
    return ["clean=", "smudge=", "process=", "required=false"].map((setting) => `filter.${name}.${setting}`);
  });
}
