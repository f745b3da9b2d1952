// `doctor`: what is set up, what is not, and the next step. It changes no setting and asks no service.

import { existsSync } from "node:fs";
import process from "node:process";
import { messageOf } from "../lib/errors.ts";
import { examineDsh } from "../harnesses/dsh/setup/doctor.ts";
import { commandLine } from "./host.ts";
import { settingsPath } from "./settings-file.ts";
import { examineCodex } from "../harnesses/codex/install.ts";
import type { Remark } from "../core/copies.ts";
import type { Invocation, Output } from "../core/command.ts";

export async function doctor({ plugin, bundle, host }: Invocation): Promise<Output> {
  const inDsh = await orFault(() => examineDsh(plugin, bundle));
  const inCodex = await orFault(() => examineCodex(plugin, bundle));
  const path = settingsPath(plugin);
  const hasFile = existsSync(path);
  const own = await orFault(async () => {
    host.settings();
    const text = hasFile ? `The settings in ${path} are valid.` : `There is no ${path}, so the defaults apply.`;
    return [{ ok: true, text }, ...await plugin.diagnose?.(host) ?? []];
  });
  // DSH does not read the settings file, so someone who uses nothing else has no need of one.
  const usesOnlyDsh = inDsh.length > 0 && inCodex.length === 0 && !hasFile;
  const nowhere = `It is in neither DSH nor Codex. To add it, run: ${commandLine(bundle)} install <dsh|codex>`;
  const remarks: Remark[] = [
    judgeRuntime(),
    ...inDsh,
    ...inCodex,
    ...(inDsh.length + inCodex.length === 0 ? [{ text: nowhere }] : []),
    ...(usesOnlyDsh ? own.filter(({ ok }) => !ok).map(({ text }) => ({ text: `Only outside DSH: ${text}` })) : own),
  ];
  const lines = remarks.map(({ ok, text }) => `${ok ? "ok  " : ok === false ? "FIX " : "note"}  ${text}`);
  return {
    text: [`${plugin.title.en} ${bundle.version}`, ...lines].join("\n"),
    failed: remarks.some(({ ok }) => ok === false),
  };
}

function judgeRuntime(): Remark {
  const { deno, node } = process.versions;
  const [name, version, least] = deno ? ["Deno", deno, "2"] : ["Node", node, "20.20"];
  const ok = version.localeCompare(least, "en", { numeric: true }) >= 0;
  return { ok, text: `${name} ${version}${ok ? "." : ` is too old. Install ${least} or newer.`}` };
}

/** One check that cannot finish must not hide the others. */
async function orFault(check: () => Remark[] | Promise<Remark[]>): Promise<Remark[]> {
  try {
    return await check();
  } catch (error) {
    return [{ ok: false, text: messageOf(error) }];
  }
}
