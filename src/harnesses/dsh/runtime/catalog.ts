// The tools, skills and agents that one agent can use right now.

import type { CatalogEntry, CatalogKind } from "../../../core/host.ts";
import { isObject, type JsonObject } from "../../../lib/json.ts";
import type { Agent, Context } from "./services.ts";
import { folderOf, visibleTools } from "./versions.ts";

/** Ways to reach other tools and skills, not choices of their own. */
const CARRIERS = ["run_code", "skill"];

/** Those of a subagent, which has no `run_in_background` in 0.2, and those of a workflow. */
const DELEGATING_PARAMETERS = [["description", "prompt"], ["script", "meta"]];

export async function readCatalog(ctx: Context, agent: Agent, kinds: readonly CatalogKind[]): Promise<CatalogEntry[]> {
  const visible = visibleTools(ctx, agent);
  const tools = visible.filter(({ name }) => !CARRIERS.includes(name)).map(
    ({ name, description, parameters }): CatalogEntry => ({
      kind: delegates(name, parameters) ? "agent" : "tool",
      name,
      description,
    }),
  );
  const skills = ctx.get("skills");
  if (!skills || !kinds.includes("skill") || !visible.some(({ name }) => name === "skill")) return tools;

  const view = { scope: agent, cwd: folderOf(ctx, agent) };
  const invocable = (await skills.list(view)).filter(({ invocation }) => invocation.modelInvocable);
  return tools.concat(invocable.map(({ name, description }) => ({
    kind: "skill",
    name,
    description,
    body: async () => (await skills.get(name, view))?.content,
  })));
}

/** A preset may give a delegation tool any name, but not other parameters. */
function delegates(name: string, { properties }: JsonObject): boolean {
  if (/^subagent(_|$)/.test(name)) return true;
  return isObject(properties) && DELEGATING_PARAMETERS.some((keys) => keys.every((key) => key in properties));
}
