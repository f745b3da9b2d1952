// Gets the cards of a lone file into the page. DSH itself looks for cards only in packages.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Bundle } from "../../../core/bundle.ts";
import { packageName, type Plugin } from "../../../core/plugin.ts";
import { writeFiles } from "../../../lib/generated.ts";
import { unpackText } from "../../../lib/packed.ts";
import { assetsOf } from "../names.ts";
import type { Context, Services } from "./services.ts";

type Page = Context & Pick<Services, "clientModules" | "loader" | "webServer">;

export async function offerCards(plugin: Plugin, bundle: Bundle, ctx: Page, dataDir: string): Promise<void> {
  const { clientModules, loader, webServer } = ctx;
  const name = packageName(plugin);
  // The page stops at a second script of one name, as when the file lies in its package's folder.
  const isServed = (): boolean => clientModules.clientPath(name) !== undefined;
  if (isServed()) return;
  const script = unpackText(assetsOf(bundle).cards);

  // DSH 0.1 finds a package only by its name, but its page loads whatever this list holds.
  if (!clientModules.graph().batches) {
    const row = {
      id: name,
      rev: bundle.version,
      url: `data:text/javascript;charset=utf-8,${encodeURIComponent(script)}`,
    };
    const tag = `<script>__DSH_BOOT__.entries.push(${JSON.stringify(row)})</script></head>`;
    return void ctx.effect(() => webServer.tapIndex((html) => isServed() ? html : html.replace("</head>", () => tag)));
  }

  // DSH 0.2 serves the package around any row's file. A row that is made here is not saved.
  const folder = join(dataDir, "cards");
  const manifest = { name, exports: { "./client": "./client.js" }, dsh: { client: { platform: "web" } } };
  writeFiles(folder, {
    "package.json": JSON.stringify({ ...manifest, version: bundle.version, type: "module" }),
    "index.js": "export function apply() {}\n",
    "client.js": script,
  });
  const adding = loader.create({ name: pathToFileURL(join(folder, "index.js")).href });
  ctx.effect(() => () => adding.then((id) => loader.remove(id)).catch(() => {}));
  await adding;
}
