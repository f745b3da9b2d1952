// Installing into a DSH profile, and finding what is installed in each.

import { join } from "node:path";
import process from "node:process";
import { packageName } from "../../../host/define.ts";
import { variablesOf } from "../../../host/fields.ts";
import type { Plugin } from "../../../host/types.ts";
import { isObject, type Json, tryParse } from "../../../lib/json.ts";
import { patchOf, ROOT_PACKAGE } from "../../../release/folder.ts";
import type { Bundle } from "../../bundle.ts";
import { cardOf } from "../../dsh/names.ts";
import { dshHome } from "../../standalone/settings-file.ts";
import { usageError } from "../verb.ts";
import { type Copy, judgeCopies, namesIn, type Remark, textAt } from "./copies.ts";
import type { Target } from "./target.ts";

const PATCH = "cordis.patch.yml";

export function dshTarget(plugin: Plugin, bundle: Bundle, profile = "web"): Target {
  if (!/^[\p{L}\d][\p{L}\d ._-]*$/u.test(profile) || profile === "node_modules") {
    throw usageError("--profile takes the name of a DSH profile, such as web or headless.");
  }
  const name = packageName(plugin);
  const root = join(dshHome(), "profiles", profile);
  const command = ["dsh", "plugin", "--profile", profile];
  const folder = join(root, "tripod", plugin.id);
  return {
    title: `DSH profile ${profile}`,
    needs: ["dsh", "pnpm"],
    folder,
    link: join(root, "node_modules", name),
    layout: (files) => files,
    // Relative to the profile, because on Windows DSH passes the path to pnpm unquoted.
    steps: [{ add: [...command, "add", `link:tripod/${plugin.id}`], remove: [...command, "remove", name] }],
    isRegistered: () => hasPackage(root, name),
    byHand: {
      add: `keep this file where it is and add these lines to ${join(root, PATCH)}, in place of any "[]":\n\n` +
        patchOf([{ id: name, name: bundle.path }]),
      remove: `take ${name} out of both lists in ${join(root, "package.json")}, then delete ${folder}`,
    },
    nextSteps: ["Restart DSH.", `Set the plugin up in ${cardOf(plugin)}.`],
  };
}

export function examineDsh(plugin: Plugin, bundle: Bundle): Remark[] {
  const home = dshHome();
  const remarks = namesIn(home, "profiles").filter((profile) => profile !== "node_modules").flatMap((profile) =>
    judgeCopies(`DSH profile ${profile}`, copiesIn(plugin, home, profile), bundle, `dsh --profile ${profile}`)
  );
  return remarks.length > 0 ? [...remarks, ownSettings(plugin, home)] : [];
}

function copiesIn(plugin: Plugin, home: string, profile: string): Copy[] {
  const root = join(home, "profiles", profile);
  const packages = [packageName(plugin), ROOT_PACKAGE].filter((name) => hasPackage(root, name)).map((via) => ({
    via,
    version: manifestEntry(join(root, "node_modules", via), "version")?.toString() ?? null,
  }));
  const row = new RegExp(`^[^#\\n]*\\b${plugin.id}\\.mjs`, "m");
  const patches = [join(root, PATCH), join(home, PATCH)].filter((patch) => row.test(textAt(patch)));
  return [...packages, ...patches.map((patch) => ({ via: `a row in ${patch}` }))];
}

/** Only DSH can resolve its settings, so this goes no further than the names of the keys that it holds. */
function ownSettings(plugin: Plugin, home: string): Remark {
  const stores = `${textAt(home, ".credentials.yaml")}\n${textAt(home, ".env")}`;
  const wanted = Object.values(plugin.fields)
    .flatMap((field) => field.kind === "secret" && field.shownOn !== "standalone" ? variablesOf(field) : []);
  const found = wanted.filter((name) => process.env[name] || new RegExp(`^[^#\\n]*\\b${name}\\b`, "m").test(stores));
  const key = found.length > 0
    ? ` It has ${found.join(", ")}.`
    : " It has no key yet: save one there, if you need one.";
  return { text: `DSH keeps its own settings, in ${cardOf(plugin)}.${wanted.length > 0 ? key : ""}` };
}

function hasPackage(profileFolder: string, name: string): boolean {
  const dependencies = manifestEntry(profileFolder, "dependencies");
  return isObject(dependencies) && name in dependencies;
}

function manifestEntry(folder: string, key: string): Json | undefined {
  const manifest = tryParse(textAt(folder, "package.json"));
  return isObject(manifest) ? manifest[key] : undefined;
}
