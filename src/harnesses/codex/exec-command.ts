// The user's `codex exec` command, taken apart so that its options hold for a correction too.

import { UsageError } from "../../lib/errors.ts";

const TAKES_VALUE = new Set(
  (`-c --config --enable --disable --env --remote --remote-auth-token-env -m --model --local-provider -p --profile ` +
    `-s --sandbox -C --cd --add-dir -a --ask-for-approval --thread-source --cyber-access-program --output-schema ` +
    `--color -o --output-last-message`).split(" "),
);
/** These choose or make the first turn's thread. */
const FIRST_ONLY = /^(-i|--image|--last$|--all$|--worktree$)/;

export interface ExecCommand {
  prompt?: string;
  continuesThread: boolean;
  isEphemeral: boolean;
  /** Both read the prompt from stdin, which has no limit on length, and print events. */
  first: string[];
  resuming(threadId: string): string[];
}

export function parseExec(args: string[]): ExecCommand {
  // Each option with its value, by the subcommand that it follows.
  const [before, own, inner]: [string[][], string[][], string[][]] = [[], [], []];
  const operands: string[] = [];
  let [options, subcommand] = [before, ""];
  for (const rest = [...args]; rest.length > 0;) {
    const word = rest.shift()!;
    if (word === "--") operands.push(...rest.splice(0));
    else if (/^(-i|--image)$/.test(word)) {
      // A new thread takes several images after one flag.
      do options.push([`--image=${rest.shift()}`]); while (!subcommand && rest[0]?.startsWith("-") === false);
    } else if (/^-./.test(word)) options.push(TAKES_VALUE.has(word) ? [word, ...rest.splice(0, 1)] : [word]);
    else if (options === before && /^e(xec)?$/.test(word)) options = own;
    else if (options === before) break;
    else if (options === own && operands.length === 0 && /^(resume|fork|review)$/.test(word)) {
      [options, subcommand] = [inner, word];
    } else operands.push(word);
  }
  const has = (flag: string): boolean => [...before, ...own, ...inner].some(([name]) => name === flag);
  const thread = operands.splice(0, subcommand && !has("--last") ? 1 : 0);
  if (options === before || subcommand === "review" || has("--cloud") || operands.length > 1) {
    const en = 'Give `codex exec [options] "<task>"`, with the task as one argument. ' +
      "`review` and `--cloud` cannot be held to a schema; ask for the review in the task.";
    throw new UsageError(en, {
      en,
      zh:
        '请使用 `codex exec [选项] "<任务>"`，任务作为一个参数。`review` 和 `--cloud` 无法受 Schema 约束；请在任务中要求评审。',
    });
  }
  const json = has("--json") ? [] : ["--json"];
  const lasting = (options: string[][]): string[] => options.filter(([name]) => !FIRST_ONLY.test(name!)).flat();
  return {
    prompt: operands[0],
    continuesThread: subcommand !== "",
    isEphemeral: has("--ephemeral"),
    first: [before, "exec", own, json, subcommand || [], inner, thread, "-"].flat(2),
    resuming: (threadId) =>
      [lasting(before), "exec", lasting(own), json, "resume", lasting(inner), threadId, "-"].flat(),
  };
}
