// The default export of every built file. It tells the hosts apart, and loads only the code of the one that calls.

import { realpathSync } from "node:fs";
import process from "node:process";
import { fileURLToPath } from "node:url";
import type { Bundle } from "../core/bundle.ts";
import { withLogins } from "../core/login.ts";
import { packageName, type Plugin } from "../core/plugin.ts";
import { HARNESSES } from "../harnesses/index.ts";
import { commandLine } from "../lib/shell.ts";

type Entry = (...passed: unknown[]) => Promise<unknown>;

export function createEntry(
  declared: Plugin,
  built: Omit<Bundle, "path">,
  meta: { url: string; main?: boolean },
): Entry {
  const plugin = withLogins(declared, HARNESSES);
  const path = (): string => fileURLToPath(meta.url);
  if (meta.main ?? isProgram(path)) {
    void import("./main.ts").then(({ main }) => main(plugin, { ...built, path: path() }));
  }

  const entry: Entry = async (...passed) => {
    const { id, embed } = HARNESSES.find(({ embed }) => embed?.matches(Object(passed[0]))) ?? {};
    const bundle = { ...built, path: path() };
    const fileHost = async () => (await import("./host.ts")).standaloneHost(plugin, bundle, id);
    if (embed) return (await embed.load(fileHost))(plugin, bundle, ...passed as never[]);
    // No throw, which might stop the host.
    console.error(
      `${packageName(plugin)} does not know this host. Run it there as an MCP server: ${
        commandLine({ path: path() })
      } mcp`,
    );
    return {};
  };
  const properties = HARNESSES.map(({ embed }) => embed?.properties?.(plugin));
  // For the root package's command.
  const value = async () => (await import("./main.ts")).commandLineOf(plugin, { ...built, path: path() });
  const own = { name: { value: packageName(plugin) }, commandLine: { value } };
  return Object.defineProperties(entry, Object.assign(own, ...properties));
}

/** Node 20 has no `import.meta.main`. Real paths also cover npm's bin links. */
function isProgram(path: () => string): boolean {
  try {
    return realpathSync(process.argv[1] ?? "") === realpathSync(path());
  } catch {
    return false;
  }
}
