// Bundles cards/ with some plugins' settings and result cards into the script that DSH loads in the browser.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as esbuild from "esbuild";
import type { Project } from "../../core/harness.ts";
import { packageName, type Plugin } from "../../core/plugin.ts";
import type { PluginCards } from "./cards/types.ts";

export interface CardSource {
  plugin: Plugin;
  folder: string;
  /** The id of the plugin's row in DSH. */
  rowId: string;
}

/** The client script of the DSH package `name`, holding the cards of these plugins. */
export async function bundleCards(name: string, sources: CardSource[], { root }: Project): Promise<string> {
  const styles = ["styles.css", "conversation.css"]
    .map((file) => readFileSync(join(root, "src/harnesses/dsh/cards", file), "utf8")).join("");
  const { code: css } = await esbuild.transform(styles, { loader: "css", minify: true });
  const imports = sources.map(({ folder }, n) => {
    const path = join(folder, "card.ts");
    return existsSync(path) ? `import tools${n} from ${JSON.stringify(path)};` : `const tools${n} = {};`;
  });
  // The data goes in as text, so that the plugin's server code stays out of the browser.
  const plugins = sources.map((source, n) => `{ ...${JSON.stringify(dataOf(source))}, tools: tools${n} }`);
  const { outputFiles, metafile } = await esbuild.build({
    stdin: {
      contents: `import { createClient } from "./src/harnesses/dsh/cards/index.tsx"; ${imports.join("")}
        client = createClient(${JSON.stringify(name)}, [${plugins.join()}], ${JSON.stringify(css.trim())});`,
      resolveDir: root,
    },
    absWorkingDir: root,
    bundle: true,
    define: { HAS_COMMAND: String(sources.some(({ plugin }) => plugin.turns?.command)) },
    jsx: "transform",
    jsxFactory: "h",
    jsxFragment: "Fragment",
    format: "cjs",
    external: ["react"],
    target: "es2023",
    charset: "utf8",
    minify: true,
    legalComments: "none",
    metafile: true,
    write: false,
  });
  // A factory that throws would replace DSH's whole page with an error.
  return `window.__ModuleLoader__.load({id:${JSON.stringify(name)},factory(require){let client={apply(){}};` +
    `try{${outputFiles[0]?.text.trim()}}catch(error){console.error(error)}return client}});\n${
      licencesOf(metafile, root)
    }`;
}

/** The script is a file of its own, so it carries the licence of each library in it. */
function licencesOf({ inputs }: esbuild.Metafile, root: string): string {
  const folders = new Set(Object.keys(inputs).flatMap((path) => /^.*node_modules\/[^/]+/.exec(path)?.[0] ?? []));
  return [...folders].map((folder) => {
    const file = readdirSync(join(root, folder)).find((file) => /^licen[cs]e/i.test(file))!;
    return `/*! ${readFileSync(join(root, folder, file), "utf8").replaceAll("*/", "* /")} */\n`;
  }).join("");
}

function dataOf({ plugin, rowId }: CardSource): Omit<PluginCards, "tools"> {
  const fields = Object.entries(plugin.fields).filter(([, { shownOn }]) => shownOn !== "elsewhere");
  const { title, description } = plugin;
  const command = plugin.turns?.command?.name;
  return { name: packageName(plugin), rowId, title, description, command, fields: Object.fromEntries(fields) };
}
