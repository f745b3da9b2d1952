// `doctor`: what is set up, what is not, and the next step. It changes no setting, and asks a service only with `--online`.

import { existsSync } from "node:fs";
import process from "node:process";
import type { Finding, Invocation, Output } from "../core/command.ts";
import type { Host } from "../core/host.ts";
import type { Plugin } from "../core/plugin.ts";
import { HARNESSES } from "../harnesses/index.ts";
import { addressed, messageOf } from "../lib/errors.ts";
import { commandLine } from "../lib/shell.ts";
import { visible } from "../lib/text.ts";
import { standaloneHost } from "./host.ts";
import { settingsPath } from "./settings-file.ts";

export async function doctor(plugin: Plugin, { bundle, host, options }: Invocation): Promise<Output> {
  const installable = HARNESSES.filter(({ installer }) => installer);
  const examined = await Promise.all(installable.map(async (harness) => ({
    harness,
    findings: await orFault(async () =>
      (await harness.installer!.load()).examine(plugin, bundle, standaloneHost(plugin, bundle, harness.id))
    ),
  })));
  const inUse = examined.filter(({ findings }) => findings.length > 0);
  const judge = createJudge(plugin, options.online === true);
  // A harness that reads the file may see it otherwise than a shell does, as when it lends its login.
  const readers = inUse.map(({ harness }) => harness).filter(({ ownSettings }) => !ownSettings);
  const inside: Finding[] = [];
  for (const { id, title } of readers) {
    const findings = await judge(standaloneHost(plugin, bundle, id));
    inside.push(...findings.map(({ ok, text }) => ({ ok, text: `In ${title}: ${text}` })));
  }
  const own = await judge(host);
  // Someone whose harnesses are all set up may have no need of the plugin in a shell.
  const needsNoShell = inUse.length > 0 && (readers.length > 0 || !existsSync(settingsPath(plugin)));
  const outside = `Only outside ${inUse.map(({ harness }) => harness.title).join(", ")}`;
  const asAside = ({ ok, text }: Finding): Finding[] =>
    ok && readers.length === 0 && !options.online ? [] : [{ ok: ok || undefined, text: `${outside}: ${text}` }];
  const harnesses = `<${installable.map(({ id }) => id).join("|")}>`;
  const install = `${commandLine(bundle)} install ${harnesses}`;
  const findings: Finding[] = [
    judgeRuntime(),
    ...inUse.flatMap(({ findings }) => findings),
    ...(inUse.length === 0 ? [{ text: `It is in no harness that can be checked. To add it, run: ${install}` }] : []),
    ...inside,
    ...(needsNoShell ? own.flatMap(asAside) : own),
    ...inUse.filter(({ harness }) => options.online && harness.ownSettings).map(({ harness: { title } }) => ({
      text: `${title} keeps its own settings, which --online does not try.`,
    })),
  ];
  const lines = findings.map(({ ok, text }) =>
    `${ok ? "ok  " : ok === false ? "FIX " : "note"}  ${visible(addressed(text))}`
  );
  return {
    text: [`${plugin.title.en} ${bundle.version}`, ...lines].join("\n"),
    failed: findings.some(({ ok }) => ok === false),
    nextSteps: () =>
      Promise.resolve([
        ...inUse.length === 0 ? [`Run: tripod install ${harnesses}`] : [],
        ...findings.filter(({ ok }) => ok === false).map(({ text }) => visible(addressed(text))),
      ]),
  };
}

/** Gives what is still unsaid of a host's set-up, so that hosts which share one cost a single request. */
function createJudge(plugin: Plugin, isOnline: boolean): (host: Host) => Promise<Finding[]> {
  const path = settingsPath(plugin);
  const said = new Set<string>();
  return async (host) => {
    const valid = await orFault(() => {
      host.settings();
      const text = existsSync(path)
        ? `The settings in ${path} are valid.`
        : `There is no ${path}, so the defaults apply.`;
      return [{ ok: true, text }];
    });
    const all = [...valid, ...(valid[0]?.ok ? await orFault(() => plugin.diagnose?.(host) ?? []) : [])];
    const findings = all.filter(({ text }) => !said.has(text));
    for (const { text } of findings) said.add(text);
    if (!isOnline || findings.length === 0 || all.some(({ ok }) => ok === false)) return findings;
    const { signal } = new AbortController();
    return [...findings, ...await orFault(async () => [{ ok: true, text: await plugin.checkOnline!(host, signal) }])];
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
