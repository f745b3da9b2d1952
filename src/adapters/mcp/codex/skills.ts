// The skills that Codex has enabled for a workspace.

import { readFile } from "node:fs/promises";
import * as v from "valibot";
import { messageOf, PluginError } from "../../../host/errors.ts";
import type { CatalogEntry } from "../../../host/types.ts";
import { askCodex } from "./app-server.ts";

const Skill = v.object({ name: v.string(), description: v.string(), path: v.string(), enabled: v.boolean() });
const Listing = v.object({ data: v.array(v.object({ skills: v.array(Skill) })) });

export async function enabledSkills(workspace: string, signal: AbortSignal): Promise<CatalogEntry[]> {
  try {
    const { data } = v.parse(Listing, await askCodex("skills/list", { cwds: [workspace] }, signal));
    return data.flatMap(({ skills }) => skills).filter(({ enabled }) => enabled).map(({ name, description, path }) => ({
      kind: "skill",
      name,
      description,
      body: async () => (await readFile(path, "utf8")).replace(/^\uFEFF?---[^]*?\n---/, "").trim(),
    }));
  } catch (error) {
    const step = "Put codex on the PATH, or pass candidates: [{name, description, kind}].";
    throw new PluginError("no_candidates", `Codex's skills could not be listed (${messageOf(error)}). ${step}`);
  }
}
