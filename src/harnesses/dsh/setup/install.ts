// Installing into DSH's profiles.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Bundle } from "../../../core/bundle.ts";
import type { OptionValues } from "../../../core/command.ts";
import type { Target } from "../../../core/installer.ts";
import { packageName, type Plugin } from "../../../core/plugin.ts";
import { UsageError } from "../../../lib/errors.ts";
import { dshHome, PATCH } from "../names.ts";
import { patchOf } from "./manifest.ts";
import { copiesIn, hasPackage } from "./profile.ts";

export function targets(plugin: Plugin, bundle: Bundle, { profile }: OptionValues): Target[] {
  return (profile === undefined ? ["web", "headless"] : [String(profile)]).map((name) =>
    targetOf(plugin, bundle, name)
  );
}

function targetOf(plugin: Plugin, bundle: Bundle, profile: string): Target {
  if (!/^[\p{L}\d][\p{L}\d ._-]*$/u.test(profile) || profile === "node_modules") {
    throw new UsageError("--profile takes the name of a DSH profile, such as web or headless.");
  }
  const name = packageName(plugin);
  const root = join(dshHome(), "profiles", profile);
  const command = ["dsh", "plugin", "--profile", profile];
  const folder = join(root, "tripod", plugin.id);
  const copies = (): ReturnType<typeof copiesIn> => copiesIn(plugin, dshHome(), root);
  return {
    title: `DSH profile ${profile}`,
    needs: ["dsh", "pnpm"],
    folder,
    link: join(root, "node_modules", name),
    layout: (files) => files,
    // Relative to the profile, because on Windows DSH passes the path to pnpm unquoted.
    steps: [{ add: [...command, "add", `link:tripod/${plugin.id}`], remove: [...command, "remove", name] }],
    isRegistered: () => hasPackage(root, name),
    otherRoute: () => copies().find(({ via, howToEnable }) => via !== name && !howToEnable)?.via,
    howToEnable: () => copies().find(({ via }) => via === name)?.howToEnable,
    byHand: {
      // As a URL: DSH 0.1 cannot import a Windows path, and 0.2 saves no settings to a row that names a path.
      add: `keep this file where it is and add these lines to ${join(root, PATCH)}, in place of any "[]":\n\n` +
        patchOf([{ id: name, name: pathToFileURL(bundle.path).href }]),
      remove: `take ${name} out of both lists in ${join(root, "package.json")}, then delete ${folder}`,
    },
    nextSteps(version) {
      // The one place that goes by number, since DSH is not running.
      const isOld = /^0\.1\.[0-5]\b/.test(version);
      const card = `${isOld ? "Settings → Plugins" : "the sidebar's Plugins"} → ${plugin.title.en}`;
      const row = `For the profile ${profile}, put its settings in ${
        join(root, PATCH)
      }, as \`- {id: ${name}, config: {…}}\`.`;
      const chatCommand = plugin.turns?.command?.name;
      const setUp = chatCommand && Object.values(plugin.fields).some(({ kind }) => kind === "presets")
        ? `Switch on an agent preset in ${card}. Until then, /${chatCommand} goes to the model as chat.`
        : `Set the plugin up in ${card}.`;
      return ["Restart DSH.", profile === "headless" && !isOld ? row : setUp];
    },
  };
}
