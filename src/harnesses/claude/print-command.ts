// The user's `claude -p` command, taken apart so that its options hold for a correction too.

import { UsageError } from "../../lib/errors.ts";

/** Any other option takes one value. */
const TAKES_NONE =
  /^(-[pc]+|--(print|continue|verbose|bare|brief|chrome|ide|restricted|safe-mode|fork-session|strict-mcp-config|.*-skip-permissions|allow-account-switch|(no|include|exclude|disable|forward|replay)-.*))$/;
const TAKES_SEVERAL = /^--(add-dir|(dis)?allowed(-t|T)ools|betas|file|mcp-config|tools)$/;
/** These choose or make the first turn's session. */
const FIRST_ONLY = /^(-p?cp?$|-r|--(continue|resume|fork-session|session-id|from-pr|file)\b)/;
const UNUSABLE = /^(-w|--(json-schema|input-format|bg|background|cloud|worktree)\b)/;

export interface PrintCommand {
  prompt?: string;
  isEphemeral: boolean;
  first: string[];
  /** To go before `--resume`. */
  lasting: string[];
}

export function parsePrint(args: string[]): PrintCommand {
  const [options, operands]: [string[][], string[]] = [[], []];
  for (const rest = [...args]; rest.length > 0;) {
    const word = rest.shift()!;
    if (word === "--") operands.push(...rest.splice(0));
    else if (/^-./.test(word)) {
      const most = TAKES_NONE.test(word) || word.includes("=") ? 0 : TAKES_SEVERAL.test(word) ? Infinity : 1;
      // A value may start with a dash, as a list in a system prompt does.
      const available = [...rest, "--"].findIndex((next) => /^-(-|[a-z]+$)/i.test(next));
      options.push([word, ...rest.splice(0, Math.min(most, available))]);
    } else operands.push(word);
  }
  const has = (names: RegExp): boolean => options.some(([name]) => names.test(name!));
  const without = (names: RegExp): string[] =>
    options.filter(([name]) => !names.test(name!) && !name!.startsWith("--output-format")).flat();
  if (!has(/^(-c?pc?|--print)$/) || has(UNUSABLE) || operands.length > 1) {
    const [usage, unusable] = [
      'claude -p "<task>" [options]',
      "--json-schema, --input-format, --bg, --cloud, --worktree",
    ];
    const en = `Give \`${usage}\`, with the task as one argument and none of ${unusable}.`;
    throw new UsageError(en, { en, zh: `请使用 \`${usage}\`，任务作为一个参数，且不带 ${unusable}。` });
  }
  return {
    prompt: operands[0],
    isEphemeral: has(/^--no-session-persistence$/),
    first: without(UNUSABLE),
    lasting: ["-p", ...without(FIRST_ONLY)],
  };
}
