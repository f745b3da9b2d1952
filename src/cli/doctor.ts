// `doctor`: what is set up, what is not, and the next step. It changes no setting and asks no service.

import { existsSync } from "node:fs";
import process from "node:process";
import type { Finding, Invocation, Output } from "../core/command.ts";
import type { Plugin } from "../core/plugin.ts";
import { HARNESSES } from "../harnesses/index.ts";
import { messageOf } from "../lib/errors.ts";
import { commandLine } from "../lib/shell.ts";
import { settingsPath } from "./settings-file.ts";

export async function doctor(plugin: Plugin, { bundle, host }: Invocation): Promise<Output> {
  const installable = HARNESSES.filter(({ installer }) => installer);
  const examined = await Promise.all(installable.map(async (harness) => ({
    harness,
    findings: await orFault(async () => (await harness.installer!.load()).examine(plugin, bundle)),
  })));
  const inUse = examined.filter(({ findings }) => findings.length > 0);
  const path = settingsPath(plugin);
  const hasFile = existsSync(path);
  const own = await orFault(async () => {
    host.settings();
    const text = hasFile ? `The settings in ${path} are valid.` : `There is no ${path}, so the defaults apply.`;
    return [{ ok: true, text }, ...await plugin.diagnose?.(host) ?? []];
  });
  // Someone whose harnesses all keep their own settings has no need of the file.
  const needsNoFile = inUse.length > 0 && inUse.every(({ harness }) => harness.ownSettings) && !hasFile;
  const outside = `Only outside ${inUse.map(({ harness }) => harness.title).join(" and ")}`;
  const install = `${commandLine(bundle)} install <${installable.map(({ id }) => id).join("|")}>`;
  const findings: Finding[] = [
    judgeRuntime(),
    ...inUse.flatMap(({ findings }) => findings),
    ...(inUse.length === 0 ? [{ text: `It is in no harness that can be checked. To add it, run: ${install}` }] : []),
    ...(needsNoFile ? own.filter(({ ok }) => !ok).map(({ text }) => ({ text: `${outside}: ${text}` })) : own),
  ];
  const lines = findings.map(({ ok, text }) => `${ok ? "ok  " : ok === false ? "FIX " : "note"}  ${text}`);
  return {
    text: [`${plugin.title.en} ${bundle.version}`, ...lines].join("\n"),
    failed: findings.some(({ ok }) => ok === false),
  };
}

function judgeRuntime(): Finding {
  const { deno, node } = process.versions;
  const [name, version, least] = deno ? ["Deno", deno, "2"] : ["Node", node, "20.20"];
  const ok = version.localeCompare(least, "en", { numeric: true }) >= 0;
  return { ok, text: `${name} ${version}${ok ? "." : ` is too old. Install ${least} or newer.`}` };
}

/** One check that cannot finish must not hide the others. */
async function orFault(check: () => Finding[] | Promise<Finding[]>): Promise<Finding[]> {
  try {
    return await check();
  } catch (error) {
    return [{ ok: false, text: messageOf(error) }];
  }
}
