// Installing into OpenCode, which loads each script in its plugins folder. So no configuration is edited.

import { existsSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import type { Bundle } from "../../core/bundle.ts";
import type { Finding } from "../../core/command.ts";
import { type Copy, judgeCopies, versionOfFile } from "../../core/copies.ts";
import type { Target } from "../../core/installer.ts";
import { packageName, type Plugin } from "../../core/plugin.ts";
import type { Files } from "../../lib/generated.ts";
import { homeFolder, namesIn, textAt } from "../../lib/homes.ts";

export const files = (): Files => ({});

function placesOf(plugin: Plugin): Record<"home" | "folder" | "file" | "loader", string> {
  const home = join(homeFolder("XDG_CONFIG_HOME", ".config"), "opencode");
  const loader = join(home, "plugins", `${packageName(plugin)}.js`);
  return { home, folder: join(home, "tripod", plugin.id), file: `${plugin.id}.mjs`, loader };
}

export function targets(plugin: Plugin): Target[] {
  const { home, folder, file, loader } = placesOf(plugin);
  const { command } = plugin.turns ?? {};
  const text = `export { default } from ${JSON.stringify(`../tripod/${plugin.id}/${file}`)};\n`;
  // The user may have put the plugin itself there, under the loader's name.
  const isDropIn = !!versionOfFile(loader);
  return [{
    title: "OpenCode",
    needs: [],
    folder,
    // OpenCode passes over an .mjs, and Node warns of a module in a .js.
    loader: isDropIn ? undefined : { path: loader, text },
    layout: (files) => ({ [file]: files[file]! }),
    steps: [],
    isRegistered: () => existsSync(loader) && !isDropIn,
    otherRoute: () => copiesIn(plugin, home)[0]?.via,
    byHand: { add: `copy this file to ${loader}`, remove: `delete ${loader} and ${folder}` },
    nextSteps: () => [
      "Restart OpenCode.",
      command ? `In OpenCode, type /${command.name} ${command.hint}` : `Ask the agent to use ${plugin.title.en}.`,
    ],
  }];
}

export function examine(plugin: Plugin, bundle: Bundle): Promise<Finding[]> {
  const homes = [placesOf(plugin).home, process.env.OPENCODE_CONFIG_DIR || [], join(process.cwd(), ".opencode")].flat();
  const copies = [...new Set(homes)].flatMap((home) => copiesIn(plugin, home));
  const ignored = homes.flatMap((home) => scriptsIn(plugin, home)).filter((path) => path.endsWith(".mjs"))
    .map((path) => ({ ok: false, text: `OpenCode passes over ${path}. Rename it to end in .js.` }));
  return Promise.resolve([...judgeCopies("OpenCode", copies, bundle, "opencode"), ...ignored]);
}

function scriptsIn(plugin: Plugin, home: string): string[] {
  return ["plugins", "plugin"].flatMap((folder) =>
    namesIn(home, folder).filter((name) => name.includes(plugin.id) && /\.m?js$/.test(name))
      .map((name) => join(home, folder, name))
  );
}

function copiesIn(plugin: Plugin, home: string): Copy[] {
  const { folder, file, loader } = placesOf(plugin);
  const scripts = scriptsIn(plugin, home).filter((path) => path.endsWith(".js")).flatMap((via): Copy[] => {
    const version = versionOfFile(via) ?? (via === loader ? versionOfFile(join(folder, file)) ?? null : undefined);
    return version === undefined ? [] : [{ via, version }];
  });
  // As an MCP server or a plugin, and not in a comment.
  const naming = new RegExp(`^(?!\\s*//).*\\b${plugin.id}\\.mjs"`, "m");
  const entries = ["opencode.json", "opencode.jsonc"].map((name) => join(home, name))
    .filter((path) => naming.test(textAt(path)));
  return [...scripts, ...entries.map((path) => ({ via: `an entry in ${path}` }))];
}
