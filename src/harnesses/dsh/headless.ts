// One task through DSH's headless profile, with this file patched in for that run alone.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Bundle } from "../../core/bundle.ts";
import type { Headless, HeadlessTask } from "../../core/headless.ts";
import { packageName, type Plugin } from "../../core/plugin.ts";
import { UsageError } from "../../lib/errors.ts";
import { writeAtomically } from "../../lib/files.ts";
import { PATCH, rowIdsOf } from "./names.ts";

const USAGE = "dsh --profile headless";
/** DSH's other profiles serve until they are stopped. One of the user's own may be headless. */
const NO_TASK = /^(web|acp|sdk|sdk-minimal|plugin)$/;

export function createHeadless(plugin: Plugin, bundle: Bundle): Headless {
  async function run({ args, folder, embed, launch }: HeadlessTask): Promise<void> {
    const at = afterProfile(args);
    const { settings, env } = embed();
    const patch = join(folder, PATCH);
    // An installed copy may be of another release. JSON is YAML too.
    const rows = [
      ...rowIdsOf(plugin).map((id) => ({ id, disabled: true })),
      { insert: [{ id: `${packageName(plugin)}-run`, name: pathToFileURL(bundle.path).href, config: settings }] },
    ];
    writeAtomically(patch, JSON.stringify(rows));
    await launch(args.toSpliced(at, 0, "--patch", patch), { env });
  }
  // The second is the executable in DeepSeek's wheel.
  return { usage: USAGE, matches: (name) => /^(dsh$|deepseek-harness)/.test(name), run };
}

/** Where DSH still reads options of its own. */
function afterProfile(args: string[]): number {
  const flag = args.findIndex((word) => /^--profile(=|$)/.test(word));
  const at = args[flag] === "--profile" ? flag + 1 : Math.max(flag, 0);
  const profile = args[at]?.replace("--profile=", "") ?? "";
  if (/^\w[\w.-]*$/.test(profile) && !NO_TASK.test(profile)) return at + 1;
  const en = `Give DSH a profile that runs one task: \`${USAGE} "<task>"\`.`;
  throw new UsageError(en, { en, zh: `请为 DSH 指定只运行一个任务的配置：\`${USAGE} "<任务>"\`。` });
}
