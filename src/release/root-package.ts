// The files of `dist/all/`, which make the repository itself one DSH bundle of every plugin.

import { bundleCards } from "./bundle-cards.ts";
import type { Built } from "./bundle.ts";
import { type Files, patchOf, ROOT_PACKAGE } from "./folder.ts";

export async function rootPackageFiles(built: Built[]): Promise<Files> {
  // Row ids differ from the single packages', or installing both would stop DSH from starting.
  const sources = built.map(({ plugin, folder }) => ({ plugin, folder, rowId: `${ROOT_PACKAGE}-${plugin.id}` }));
  const rows = sources.map(({ plugin, rowId }) => ({ id: rowId, name: `${ROOT_PACKAGE}/${plugin.id}` }));
  return {
    "cordis.patch.yml": patchOf([...rows, { id: ROOT_PACKAGE, name: ROOT_PACKAGE }]),
    "index.js": "// DSH serves a package's cards only if a row names the package itself.\nexport function apply() {}\n",
    "client.js": await bundleCards(ROOT_PACKAGE, sources),
  };
}
