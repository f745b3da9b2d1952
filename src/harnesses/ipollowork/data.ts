// Where a service's data lies in iPolloWork 0.x.

import { existsSync, mkdirSync, readdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import { packageName, type Plugin } from "../../core/plugin.ts";
import { move } from "../../lib/files.ts";

/** No plugin's id has a plus. */
const KEPT = "+kept";

/** Beside the folder that iPolloWork lends, which it deletes on uninstall. What is stored in that one moves along. */
export function lastingDataDir(lent: string): string {
  if (existsSync(lent + KEPT) || !existsSync(lent)) return lent + KEPT;
  try {
    move(lent, lent + KEPT);
  } catch {
    // As while Windows holds one of its files. The next call tries again.
    return lent;
  }
  mkdirSync(lent, { recursive: true });
  return lent + KEPT;
}

/** Those of each workspace in which the service has run. */
export function serviceDataDirs(plugin: Plugin): string[] {
  const folders = storageFolders().map((folder) => join(folder, "plugin-data")).filter(existsSync)
    .flatMap((parent) => readdirSync(parent).map((workspace) => join(parent, workspace, packageName(plugin))))
    .flatMap((lent) => [lent + KEPT, lent]);
  return [...new Set(folders.filter(existsSync).map((folder) => realpathSync(folder)))];
}

/** Every place that it may choose, since a desktop app need not see the variables that a terminal does. */
function storageFolders(): string[] {
  const { IPOLLOWORK_RUNTIME_DB, IPOLLOWORK_SERVER_CONFIG, APPDATA, XDG_CONFIG_HOME } = process.env;
  const files = [IPOLLOWORK_RUNTIME_DB, IPOLLOWORK_SERVER_CONFIG];
  const parents = [APPDATA, join(homedir(), "AppData", "Roaming"), XDG_CONFIG_HOME, join(homedir(), ".config")];
  return [...nonBlank(files).map(dirname), ...nonBlank(parents).map((parent) => join(parent, "ipollowork"))];
}

function nonBlank(paths: (string | undefined)[]): string[] {
  return paths.flatMap((path) => path?.trim() || []);
}
