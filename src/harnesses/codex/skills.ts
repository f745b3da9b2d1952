// The skills that Codex offers the model in a workspace.

import { existsSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import * as v from "valibot";
import type { CatalogEntry } from "../../core/host.ts";
import { skillBody } from "../../core/plugin.ts";
import { askCodex } from "./app-server.ts";

const Skill = v.object({ name: v.string(), description: v.string(), path: v.string(), enabled: v.boolean() });
const Listing = v.object({ data: v.array(v.object({ skills: v.array(Skill) })) });

export async function enabledSkills(workspace: string, signal: AbortSignal, command?: string): Promise<CatalogEntry[]> {
  const listing = await askCodex("skills/list", { cwds: [workspace] }, signal, command);
  const skills = v.parse(Listing, listing).data.flatMap(({ skills }) => skills);
  return skills.filter(({ enabled, path }) => enabled && !isForUserOnly(path)).map(({ name, description, path }) => ({
    kind: "skill",
    name,
    description,
    body: async () => skillBody(await readFile(path, "utf8")),
  }));
}

/** Codex hides such a skill from the model, yet lists it as enabled. */
function isForUserOnly(skillFile: string): boolean {
  const policy = join(skillFile, "..", "agents", "openai.yaml");
  return existsSync(policy) && /^[^#\n]*allow_implicit_invocation:\s*false/m.test(readFileSync(policy, "utf8"));
}
