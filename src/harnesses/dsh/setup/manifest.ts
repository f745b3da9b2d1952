// The files that make a folder a DSH package, with a name, a description and an icon on DSH's page of plugins.

import type { Bundle } from "../../../core/bundle.ts";
import { aboutOf, packageName, type Plugin } from "../../../core/plugin.ts";
import { type Files, json } from "../../../lib/generated.ts";
import type { Text } from "../../../lib/language.ts";
import { unpackText } from "../../../lib/packed.ts";
import { assetsOf, PATCH } from "../names.ts";

/** Three legs. */
const DEFAULT_ICON = "M12 8 5 21M12 8v13M12 8l7 13M9 3h6v5H9z";

export function files(plugin: Plugin, bundle: Omit<Bundle, "path">): Files {
  const name = packageName(plugin);
  return {
    "package.json": json({
      ...aboutOf(plugin, bundle.version),
      type: "module",
      icon: "./icon.svg",
      exports: {
        ".": `./${plugin.id}.mjs`,
        "./client": "./client.js",
        "./locale/*.json": "./locale/*.json",
        "./package.json": "./package.json",
      },
      dsh: { bundle: { patch: `./${PATCH}` }, client: { platform: "web" } },
    }),
    [PATCH]: patchOf([{ id: name, name }]),
    "client.js": unpackText(assetsOf(bundle).cards),
    ...listingFiles(plugin),
  };
}

export function patchOf(rows: { id: string; name: string }[]): string {
  return `- insert:\n${rows.map(({ id, name }) => `    - id: ${id}\n      name: ${JSON.stringify(name)}\n`).join("")}`;
}

export function listingFiles(
  { title, description, icon = DEFAULT_ICON }: Pick<Plugin, "title" | "description" | "icon">,
): Files {
  const locale = (language: keyof Text): string =>
    json({ meta: { title: title[language], description: description[language] } });
  // A middle blue, since an image cannot follow the page's theme.
  const line = `fill="none" stroke="#4d6bfe" stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round"`;
  return {
    "locale/en.json": locale("en"),
    "locale/zh.json": locale("zh"),
    "icon.svg": `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path ${line} d="${icon}"/></svg>\n`,
  };
}
