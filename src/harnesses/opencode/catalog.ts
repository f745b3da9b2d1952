// The skills, agents and tools that one agent can use right now. OpenCode lists no MCP tools.

import type { CatalogEntry, CatalogKind } from "../../core/host.ts";
import type { Api, ModelName, Rule, Session } from "./api.ts";

interface Listed {
  name?: string;
  id?: string;
  description?: string;
  content?: string;
  mode?: string;
  permission?: Rule[];
}

/** Ways to reach other things, not choices of their own. */
const CARRIERS = ["invalid", "skill", "task"];

export async function readCatalog(
  api: Api,
  { sessionID, agent, model }: { sessionID: string; agent: string; model: ModelName },
  kinds: readonly CatalogKind[],
): Promise<CatalogEntry[]> {
  const list = async (kind: CatalogKind, path: string): Promise<Listed[]> =>
    kinds.includes(kind) ? await api(`GET ${path}`) : [];
  const [session, agents, skills, tools] = await Promise.all([
    api<Session>(`GET /session/${sessionID}`),
    api<Listed[]>("GET /agent"),
    list("skill", "/skill"),
    list("tool", `/experimental/tool?${new URLSearchParams({ provider: model.providerID, model: model.modelID })}`),
  ]);
  const rules = [...agents.find(({ name }) => name === agent)?.permission ?? [], ...session.permission ?? []];
  const entries = (kind: CatalogKind, listed: Listed[], isUsable: (name: string) => boolean): CatalogEntry[] =>
    listed.flatMap(({ id = "", name = id, description, content }) =>
      kinds.includes(kind) && description && isUsable(name)
        ? { kind, name, description, body: content ? () => Promise.resolve(content.trim()) : undefined }
        : []
    );
  const isDenied = (permission: string, name?: string): boolean => {
    const rule = rules.findLast((rule) => fits(permission, rule.permission) && (!name || fits(name, rule.pattern)));
    // A tool is withheld only by a rule for all its uses.
    return rule?.action === "deny" && (!!name || rule.pattern === "*");
  };
  return [
    ...entries(
      "tool",
      tools,
      (id) => !CARRIERS.includes(id) && !isDenied(/^(write|apply_patch)$/.test(id) ? "edit" : id),
    ),
    ...entries("skill", skills, (name) => !isDenied("skill", name)),
    ...entries("agent", agents.filter(({ mode }) => mode !== "primary"), (name) => !isDenied("task", name)),
  ];
}

function fits(text: string, wildcard: string): boolean {
  return new RegExp(`^${wildcard.replace(/[.+^${}()|[\]\\]/g, "\\$&").replace(/\?/g, ".").replace(/\*/g, ".*")}$`).test(
    text,
  );
}
