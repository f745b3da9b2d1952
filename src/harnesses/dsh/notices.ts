// What is wrong with a plugin's place in a running DSH, for its card, for stderr and for `doctor`.

import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { packageName, type Plugin } from "../../core/plugin.ts";
import { removeFile, writeAtomically } from "../../lib/files.ts";
import { tryParse } from "../../lib/json.ts";
import type { Text } from "../../lib/language.ts";
import { dataPathOf, type Place } from "./names.ts";

export interface Notice {
  text: Text;
  /** The copy does nothing, so its card has nothing to set. */
  idle?: boolean;
}

export const SECOND_COPY: Notice = {
  idle: true,
  text: {
    en: "This plugin is installed twice, and the other copy is in use. Set it up there, or remove one of the two.",
    zh: "此插件安装了两份，正在使用的是另一份。请在另一份中设置，或移除其中一份。",
  },
};

export function nameTaken(tool: string): Notice {
  return {
    text: {
      en: `Another plugin has taken the tool name ${tool}, so ours is not offered. Remove that plugin and restart DSH.`,
      zh: `工具名 ${tool} 已被其他插件占用，本插件的该工具无法使用。请移除该插件并重启 DSH。`,
    },
  };
}

/** The tool names that a running copy could not have. Only DSH knows them, so they are left in a file for `doctor`. */
export class TakenNames {
  readonly #names = new Set<string>();
  readonly #plugin: Plugin;
  readonly #path: string;
  readonly #showOnCard: (notices: Notice[]) => void;

  constructor(plugin: Plugin, place: Place, showOnCard: (notices: Notice[]) => void) {
    this.#plugin = plugin;
    this.#path = pathOf(plugin, place);
    this.#showOnCard = showOnCard;
  }

  forgetEarlierRun(): void {
    if (existsSync(this.#path)) removeFile(this.#path);
  }

  add(tool: string): void {
    if (this.#names.has(tool)) return;
    const names = [...this.#names.add(tool)];
    console.error(`${packageName(this.#plugin)}: ${nameTaken(tool).text.en}`);
    this.#showOnCard(names.map(nameTaken));
    writeAtomically(this.#path, JSON.stringify(names));
  }
}

/** As of the profile's last start. */
export function takenNames(plugin: Plugin, place: Place): string[] {
  const path = pathOf(plugin, place);
  const names = existsSync(path) && tryParse(readFileSync(path, "utf8"));
  return Array.isArray(names) ? names.map(String) : [];
}

function pathOf(plugin: Plugin, { home, profile }: Place): string {
  return join(home, ...dataPathOf(plugin), "taken-names", `${basename(profile)}.json`);
}
