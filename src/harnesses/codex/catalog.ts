// Codex's skills and MCP tools. Asking Codex is slow, so each list is kept until a file behind it changes.

import { realpathSync } from "node:fs";
import type { CatalogEntry, CatalogKind } from "../../core/host.ts";
import { untilAborted } from "../../lib/abort.ts";
import { messageOf, PluginError } from "../../lib/errors.ts";
import { mcpTools } from "./mcp-tools.ts";
import { enabledSkills } from "./skills.ts";
import { configurationStamp, skillsStamp } from "./stamps.ts";

type Reader = (workspace: string, signal: AbortSignal, command?: string) => Promise<CatalogEntry[]>;

/** A caller that gives up leaves the reading to finish, under its own deadline, for the next one. */
const NEVER_ABORTED = new AbortController().signal;
const kept = new Map<Reader, { stamp: string; entries: Promise<CatalogEntry[]> }>();

/** `binary` is a link to the running Codex, which only Linux names. It spares the npm launcher's start-up. */
export async function readCatalog(
  kinds: readonly CatalogKind[],
  workspace: string,
  signal: AbortSignal,
  binary?: string,
): Promise<CatalogEntry[]> {
  function list(read: Reader, stamp: string): Promise<CatalogEntry[]> {
    const known = kept.get(read);
    if (known?.stamp === stamp) return known.entries;
    const entries = read(workspace, NEVER_ABORTED, binary && realpathSync(binary));
    kept.set(read, { stamp, entries });
    entries.catch(() => kept.delete(read));
    return entries;
  }
  try {
    const configuration = configurationStamp(workspace);
    const lists = Promise.all([
      kinds.includes("skill") ? list(enabledSkills, configuration + skillsStamp(workspace)) : [],
      kinds.includes("tool") ? list(mcpTools, configuration) : [],
    ]);
    return (await untilAborted(signal, lists)).flat();
  } catch (error) {
    const step = "Put codex on the PATH, or pass candidates: [{name, description, kind}].";
    throw new PluginError(
      "no_candidates",
      `Codex's skills and tools could not be listed (${messageOf(error)}). ${step}`,
      {
        en: "Codex's skills and tools could not be listed. Put codex on the PATH.",
        zh: "无法列出 Codex 的技能和工具。请把 codex 加入 PATH。",
      },
    );
  }
}
