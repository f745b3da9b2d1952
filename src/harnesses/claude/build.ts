// The file that makes the repository a Claude Code marketplace, and what a built file can do without.

import type { Built } from "../../core/harness.ts";
import { takesLogins } from "../../core/login.ts";
import type { Plugin } from "../../core/plugin.ts";
import type { Files } from "../../lib/generated.ts";
import { marketplaceOf } from "./manifest.ts";

export function repositoryFiles(built: Built[]): Files {
  return marketplaceOf("tripod", built.map(({ plugin }) => plugin));
}

export function unusedFiles(plugin: Plugin): string[] {
  return [...takesLogins(plugin) ? [] : ["login.ts"], ...plugin.commands?.length ? [] : ["headless.ts"]];
}
