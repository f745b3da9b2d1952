// The files of `dist/<id>/`, which is at once a DSH bundle and a Codex plugin. The build and `install` both write these.

import type { Bundle } from "../core/bundle.ts";
import { listingFiles, patchOf } from "../harnesses/dsh/setup/manifest.ts";
import { HOOK_FIELDS, HOOK_TOOL } from "../harnesses/codex/hooks.ts";
import { environmentOf, packageName } from "../core/define.ts";
import type { Plugin, Skill } from "../core/types.ts";
import type { JsonObject } from "../lib/json.ts";
import { type Files, json } from "../lib/json-files.ts";

export { type Files, json };

/** Above the advisor's longest time limit and its reviewer's. */
const TOOL_TIMEOUT_SECONDS = 660;
/** In tokens: the most that Codex allows. By default it would cut a schema off at 2,500. */
const HOOK_CONTEXT_LIMIT = 10_000;

export function folderOf(plugin: Plugin, { version, cards }: Omit<Bundle, "path">, code: string): Files {
  const name = packageName(plugin);
  const file = `./${plugin.id}.mjs`;
  const about = { name, version, description: plugin.description.en, license: "MIT" };
  return {
    [`${plugin.id}.mjs`]: code,
    "package.json": json({
      ...about,
      type: "module",
      icon: "./icon.svg",
      exports: {
        ".": file,
        "./client": "./client.js",
        "./locale/*.json": "./locale/*.json",
        "./package.json": "./package.json",
      },
      dsh: { bundle: { patch: "./cordis.patch.yml" }, client: { platform: "web" } },
    }),
    "cordis.patch.yml": patchOf([{ id: name, name }]),
    "client.js": cards,
    ...listingFiles(plugin),
    ".codex-plugin/plugin.json": json(about),
    ".mcp.json": json({ mcpServers: { [name]: { ...serverOf(plugin, file), cwd: "." } } }),
    ...(plugin.skill && { [`skills/${plugin.skill.name}/SKILL.md`]: skillFile(plugin.skill) }),
    ...(plugin.finalAnswer && { "hooks/hooks.json": hooksFile(name) }),
  };
}

/** How Codex runs `file` as an MCP server. */
export function serverOf(plugin: Plugin, file: string): JsonObject {
  return {
    command: "node",
    args: [file, "mcp", ...(plugin.finalAnswer ? ["--hooks"] : [])],
    // Codex drops every variable that is not named.
    env_vars: [...environmentOf(plugin), "TRIPOD_HOME", "CODEX_HOME"],
    omit_tools_from: ["deferred"],
    tool_timeout_sec: TOOL_TIMEOUT_SECONDS,
  };
}

/** The file that makes a folder with these plugins under `dist/` a Codex marketplace. */
export function marketplaceOf(name: string, plugins: Plugin[]): Files {
  const entries = plugins.map((plugin) => ({
    name: packageName(plugin),
    source: { source: "local", path: `./dist/${plugin.id}` },
  }));
  return { ".agents/plugins/marketplace.json": json({ name, plugins: entries }) };
}

export function skillFile({ name, description, content }: Skill): string {
  return `---\nname: ${name}\ndescription: ${JSON.stringify(description)}\n---\n\n${content}`;
}

/** Codex's hooks, calling the MCP server of that name. */
export function hooksFile(server: string): string {
  const hooks = Object.fromEntries(
    Object.entries(HOOK_FIELDS).map(([event, fields]) => {
      const input = Object.fromEntries(fields.map((field) => [field, `\${${field}}`]));
      const limit = event === "UserPromptSubmit" && { additionalContextLimit: HOOK_CONTEXT_LIMIT };
      return [event, [{ hooks: [{ type: "mcp_tool", server, tool: HOOK_TOOL, input, ...limit }] }]];
    }),
  );
  return json({ hooks });
}
