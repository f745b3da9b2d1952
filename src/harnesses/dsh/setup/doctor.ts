// What `doctor` says of DSH: each profile's copies, settings and key, and conversations that need repair.

import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import process from "node:process";
import type { Bundle } from "../../../core/bundle.ts";
import type { Finding } from "../../../core/command.ts";
import { judgeCopies } from "../../../core/copies.ts";
import { isUnset, secretsOf, variableOf } from "../../../core/fields.ts";
import { packageName, type Plugin } from "../../../core/plugin.ts";
import { resolveSettings, type StoredSettings } from "../../../core/settings.ts";
import { messageOf } from "../../../lib/errors.ts";
import { namesIn, textAt } from "../../../lib/homes.ts";
import { commandLine } from "../../../lib/shell.ts";
import { CarryOver, oldSettings, oldSettingsPaths } from "../carry-over.ts";
import { dshHome, PATCH, type Place } from "../names.ts";
import { nameTaken, takenNames } from "../notices.ts";
import { spareNameOf } from "../runtime/credentials.ts";
import { withoutSecrets } from "../runtime/host.ts";
import { copiesIn, type ProfileCopy } from "./profile.ts";
import { unopenableLogs } from "./repair.ts";

export async function examine(plugin: Plugin, bundle: Bundle): Promise<Finding[]> {
  const home = dshHome();
  const findings: Finding[] = [];
  for (const name of namesIn(home, "profiles").filter((name) => name !== "node_modules")) {
    try {
      findings.push(...await examineProfile(plugin, bundle, home, join(home, "profiles", name)));
    } catch (error) {
      findings.push({ ok: false, text: `DSH profile ${name}: ${messageOf(error)}` });
    }
  }
  const count = plugin.turns?.answer ? unopenableLogs(plugin, home).length : 0;
  if (count === 0) return findings;
  const text = `DSH 0.2 cannot open ${count} of your conversations, because of a reminder that release 0.1.0 wrote. ` +
    `Quit DSH and run: ${commandLine(bundle)} repair`;
  return [...findings, { ok: false, text }];
}

async function examineProfile(plugin: Plugin, bundle: Bundle, home: string, profile: string): Promise<Finding[]> {
  const title = `DSH profile ${basename(profile)}`;
  const copies = copiesIn(plugin, home, profile);
  const working = copies.find(({ howToEnable }) => !howToEnable);
  // A copy that is off is no second copy.
  const counted = working ? copies.filter(({ howToEnable }) => !howToEnable) : copies.slice(0, 1);
  const findings = [
    ...judgeCopies(title, counted, bundle, `dsh --profile ${basename(profile)}`),
    ...copies.filter(({ howToEnable }) => howToEnable).map(({ via, howToEnable }) => ({
      ok: working ? undefined : false,
      text: `${title} has ${via} switched off. ${howToEnable}`,
    })),
  ];
  if (!working) return findings;
  const place = { home, profile, rowId: working.rowId };
  const own = [
    ...takenNames(plugin, place).map((tool) => ({ ok: false, text: nameTaken(tool).text.en })),
    ...await judgeSettings(plugin, place, working),
  ];
  return [...findings, ...own.map((finding) => ({ ...finding, text: `${title}: ${finding.text}` }))];
}

async function judgeSettings(plugin: Plugin, place: Place, { config, version }: ProfileCopy): Promise<Finding[]> {
  const [current, imported] = oldSettingsPaths(place.home);
  const row = `the config of the row ${place.rowId} in ${join(place.profile, PATCH)}`;
  const section = (path: string): string => `the section ${packageName(plugin)} of ${path}`;
  const findings: Finding[] = [];
  let over: StoredSettings;
  if (existsSync(current)) over = await oldSettings(plugin, place.home);
  else {
    const carried = await CarryOver.find(plugin, place, config);
    over = carried?.pendingOver(config) ?? {};
    if (carried?.passedOver) {
      findings.push({
        text: `Its own settings are newer than DSH 0.1's, which were left in ${section(imported)}. ` +
          `Copy any that you miss to ${row}.`,
      });
    }
    if (Object.keys(over).length > 0) {
      const dropIn = version === undefined
        ? " DSH itself saves to a row of yours only if that is in the profile's patch and names a file: URL."
        : "";
      findings.push({
        text: `It takes ${
          Object.keys(over).join(", ")
        } from its earlier settings. To change one, set it in ${row}.${dropIn}`,
      });
    }
  }
  try {
    const where = (): string => existsSync(current) ? `${section(current)}, or else in ${row}` : row;
    const settings = resolveSettings(plugin.fields, withoutSecrets(plugin, { ...config, ...over }), where);
    return [{ ok: true, text: "Its settings are valid." }, ...findings, ...describeKeys(plugin, place, settings)];
  } catch (error) {
    return [{ ok: false, text: messageOf(error) }, ...findings];
  }
}

/** Only notes, since DSH may be started with other variables, and a local server needs no key. */
function describeKeys(plugin: Plugin, { home, profile }: Place, settings: StoredSettings): Finding[] {
  return secretsOf(plugin.fields).flatMap(([, field]) => {
    if (field.shownOn === "elsewhere") return [];
    const name = variableOf(field, settings);
    const isIn = (file: string): boolean =>
      new RegExp(`^[^#\\n]*\\b(${spareNameOf(name)}|${name})\\b`, "m").test(textAt(home, file));
    const step = `export ${name} or put it in ${join(home, ".env")}`;
    if (!isUnset(process.env[name]) || isIn(".env")) return { text: `It has ${name}.` };
    const isHeadless = basename(profile) === "headless";
    if (!isIn(".credentials.yaml")) {
      return { text: `It has no key yet. If it needs one, ${step}${isHeadless ? "" : ", or use the card"}.` };
    }
    const unread = isHeadless ? ` DSH 0.2 reads no saved key here, so ${step}.` : "";
    return { text: `It has ${name}, saved in DSH.${unread}` };
  });
}
