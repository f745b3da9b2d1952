// The files of `dist/all/`, which make the repository itself one DSH bundle of every plugin.

import { listingFiles, patchOf } from "./setup/manifest.ts";
import { ROOT_PACKAGE, ROOT_TITLE, rowIdsOf } from "./names.ts";
import { bundleCards } from "./bundle-cards.ts";
import type { Built } from "../../release/bundle.ts";
import type { Files } from "../../release/folder.ts";

export async function rootPackageFiles(built: Built[]): Promise<Files> {
  const sources = built.map(({ plugin, folder }) => ({ plugin, folder, rowId: rowIdsOf(plugin)[1] }));
  const rows = sources.map(({ plugin, rowId }) => ({ id: rowId, name: `${ROOT_PACKAGE}/${plugin.id}` }));
  return {
    "cordis.patch.yml": patchOf([...rows, { id: ROOT_PACKAGE, name: ROOT_PACKAGE }]),
    "index.js": "// DSH serves a package's cards only if a row names the package itself.\nexport function apply() {}\n",
    "client.js": await bundleCards(ROOT_PACKAGE, sources),
    ...listingFiles({
      title: { en: ROOT_TITLE, zh: ROOT_TITLE },
      description: {
        en: `Plugins that steady a coding agent: ${built.map(({ plugin }) => plugin.title.en).join(", ")}.`,
        zh: `让编码智能体更稳的插件：${built.map(({ plugin }) => plugin.title.zh).join("、")}。`,
      },
    }),
  };
}
