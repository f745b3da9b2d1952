// The skills that Codex offers the model in a workspace.

import { existsSync, readFileSync, realpathSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import * as v from "valibot";
import type { CatalogEntry } from "../../core/host.ts";
import { skillBody } from "../../core/plugin.ts";
import { messageOf, PluginError } from "../../lib/errors.ts";
import { askCodex } from "./app-server.ts";

const Skill = v.object({ name: v.string(), description: v.string(), path: v.string(), enabled: v.boolean() });
const Listing = v.object({ data: v.array(v.object({ skills: v.array(Skill) })) });

/** `binary` is a link to the running Codex, which only Linux names. It spares the npm launcher's start-up. */
export async function enabledSkills(workspace: string, signal: AbortSignal, binary?: string): Promise<CatalogEntry[]> {
  try {
    const listing = await askCodex("skills/list", { cwds: [workspace] }, signal, binary && realpathSync(binary));
    const skills = v.parse(Listing, listing).data.flatMap(({ skills }) => skills);
    return skills.filter(({ enabled, path }) => enabled && !isForUserOnly(path)).map(({ name, description, path }) => ({
      kind: "skill",
      name,
      description,
      body: async () => skillBody(await readFile(path, "utf8")),
    }));
  } catch (error) {
    const step = "Put codex on the PATH, or pass candidates: [{name, description, kind}].";
    throw new PluginError("no_candidates", `Codex's skills could not be listed (${messageOf(error)}). ${step}`);
  }
}

/** Codex hides such a skill from the model, yet lists it as enabled. */
function isForUserOnly(skillFile: string): boolean {
  const policy = join(skillFile, "..", "agents", "openai.yaml");
  return existsSync(policy) && /^[^#\n]*allow_implicit_invocation:\s*false/m.test(readFileSync(policy, "utf8"));
}
