// What the build makes for DSH: each plugin's cards and tarball, and `dist/all/`, which makes the repository one package.

import type { Built, Project, Source } from "../../core/harness.ts";
import { packageName, type Plugin } from "../../core/plugin.ts";
import { packText, tarballOf } from "../../lib/archives.ts";
import { type Contents, type Files, under } from "../../lib/generated.ts";
import { bundleCards } from "./bundle-cards.ts";
import { lowerSchema } from "./lower.ts";
import { type Assets, PATCH, ROOT_PACKAGE, ROOT_TITLE, rowIdsOf } from "./names.ts";
import { listingFiles, patchOf } from "./setup/manifest.ts";

export async function asset({ plugin, folder, schemas }: Source, project: Project): Promise<Assets> {
  const name = packageName(plugin);
  const parameters = Object.entries(schemas).map(([tool, schema]) => [
    tool,
    // Lowering would read a tool without arguments as one that takes any.
    JSON.stringify(schema.properties) === "{}" ? { type: "object", properties: {} } : lowerSchema(schema).schema,
  ]);
  return {
    cards: packText(await bundleCards(name, [{ plugin, folder, rowId: name }], project)),
    parameters: Object.fromEntries(parameters),
  };
}

export function unusedFiles({ turns }: Plugin): string[] {
  return [...turns ? [] : ["runtime/turns.ts"], ...turns?.answer ? [] : ["lower.ts", "setup/repair.ts"]];
}

export async function repositoryFiles(built: Built[], project: Project): Promise<Files> {
  const sources = built.map(({ plugin, folder }) => ({ plugin, folder, rowId: rowIdsOf(plugin)[1] }));
  const rows = sources.map(({ plugin, rowId }) => ({ id: rowId, name: `${ROOT_PACKAGE}/${plugin.id}` }));
  return under("dist/all", {
    [PATCH]: patchOf([...rows, { id: ROOT_PACKAGE, name: ROOT_PACKAGE }]),
    "index.js": "// DSH serves a package's cards only if a row names the package itself.\nexport function apply() {}\n",
    "client.js": await bundleCards(ROOT_PACKAGE, sources, project),
    ...listingFiles({
      title: { en: ROOT_TITLE, zh: ROOT_TITLE },
      description: {
        en: `Plugins that steady a coding agent: ${built.map(({ plugin }) => plugin.title.en).join(", ")}.`,
        zh: `让编码智能体更稳的插件：${built.map(({ plugin }) => plugin.title.zh).join("、")}。`,
      },
    }),
  });
}

export function downloads({ plugin, files }: Built, { license }: Project): Contents {
  return { [`${packageName(plugin)}.tgz`]: tarballOf({ ...files, LICENSE: license }) };
}
