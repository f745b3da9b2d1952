// The skills and agents that Claude Code offers the model in a project.

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { CatalogEntry, CatalogKind } from "../../core/host.ts";
import { skillBody } from "../../core/plugin.ts";
import { messageOf, PluginError } from "../../lib/errors.ts";
import { textAt } from "../../lib/homes.ts";
import { listAt, objectAt } from "../../lib/json-at.ts";
import type { Json } from "../../lib/json.ts";
import { type Child, startChild } from "./child.ts";
import { claudePath } from "./names.ts";

export async function skillsAndAgents(project: string, signal: AbortSignal): Promise<CatalogEntry[]> {
  const folders = upToRepository(project) ?? [project];
  function entryOf(kind: CatalogKind, listed: Json): CatalogEntry {
    const { name, description, source } = objectAt(listed);
    const homes = source === "user" ? [claudePath()] : folders.map((folder) => join(folder, ".claude"));
    const text = (): string | undefined =>
      homes.map((home) => textAt(home, "skills", `${name}/SKILL.md`)).find(Boolean);
    return {
      kind,
      name: `${name}`,
      description: `${description}`.replace(/ \((user|project)\)$/, ""),
      ...(kind === "skill" && { body: () => Promise.resolve(skillBody(text() ?? "") || undefined) }),
    };
  }
  let child: Child | undefined;
  try {
    // Started in the project, it would obey the project's settings, which can name programs to run.
    child = startChild(folders.map((folder) => `--add-dir=${folder}`), signal, { cwd: claudePath() });
    const agents = listAt(await child.ask("initialize"), "agents");
    // Unlike the commands above, these are what the model may use.
    const skills = listAt(await child.ask("reload_skills"), "skills");
    return [...skills.map((one) => entryOf("skill", one)), ...agents.map((one) => entryOf("agent", one))];
  } catch (error) {
    const step = "Correct this, or pass candidates: [{name, description, kind}].";
    throw new PluginError("no_candidates", `Claude Code's skills could not be listed (${messageOf(error)}). ${step}`);
  } finally {
    child?.stop();
  }
}

/** Undefined outside a repository. */
function upToRepository(folder: string): string[] | undefined {
  if (existsSync(join(folder, ".git"))) return [folder];
  const above = dirname(folder) === folder ? undefined : upToRepository(dirname(folder));
  return above && [folder, ...above];
}
