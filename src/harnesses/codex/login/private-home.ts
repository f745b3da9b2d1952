// A home for one request. From the user's own, Codex sends AGENTS.md and any skill that the text names, whatever is set.

import { existsSync, linkSync, mkdtempSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import * as v from "valibot";
import { removeTree } from "../../../lib/files.ts";
import { tryParse } from "../../../lib/json.ts";
import { startProgram, type Surroundings } from "../../../lib/programs.ts";
import { codexPath } from "../names.ts";
import type { Provider } from "./provider.ts";

const FEATURES_OFF = [
  "apps",
  "browser_use",
  "computer_use",
  "enable_request_compression",
  "goals",
  "hooks",
  "image_generation",
  "memories",
  "model_catalog_lookup",
  "multi_agent",
  "plugins",
  "remote_plugin",
  "shell_snapshot",
  "shell_tool",
  "sleep_tool",
  "tool_suggest",
  "unbounded_connection_retries",
  "unified_exec",
  "view_image",
];

const SETTINGS = {
  ...Object.fromEntries(FEATURES_OFF.map((name) => [`features.${name}`, false])),
  "agents.enabled": false,
  "analytics.enabled": false,
  "check_for_update_on_startup": false,
  "cli_auth_credentials_store": "file",
  "include_environment_context": false,
  "include_permissions_instructions": false,
  "project_doc_max_bytes": 0,
  "project_root_markers": [],
  "skills.bundled.enabled": false,
  "skills.include_instructions": false,
  "tools.experimental_request_user_input.enabled": false,
  "web_search": "disabled",
};

/** A model's entry in the catalog brings tools that no setting turns off. */
const WITHOUT_TOOLS = {
  tool_mode: null,
  apply_patch_tool_type: null,
  multi_agent_version: null,
  experimental_supported_tools: [],
  supports_search_tool: false,
  shell_type: "disabled",
};

const Catalog = v.object({
  models: v.array(
    v.looseObject({ slug: v.string(), supported_reasoning_levels: v.array(v.looseObject({ effort: v.string() })) }),
  ),
});
export type Models = v.InferOutput<typeof Catalog>["models"];

export class PrivateHome {
  readonly #path = mkdtempSync(join(tmpdir(), "tripod-codex-"));

  constructor() {
    // A cancelled command exits without waiting for Codex.
    process.once("exit", this.remove);
  }

  get surroundings(): Surroundings {
    const home = this.#path;
    // The rehearsal must not go through a proxy.
    const direct = [process.env.no_proxy ?? process.env.NO_PROXY, "127.0.0.1"].filter(Boolean).join(",");
    const homes = { HOME: home, USERPROFILE: home, CODEX_HOME: home, CODEX_SQLITE_HOME: home };
    return { cwd: home, env: { ...homes, NO_PROXY: direct, no_proxy: direct } };
  }

  /** Returns the models that this Codex knows. */
  async furnish({ table, accountUrl }: Provider, signal: AbortSignal): Promise<Models> {
    const models = await this.#bundledModels(signal);
    const catalog = join(this.#path, "models.json");
    writeFileSync(catalog, JSON.stringify({ models: models.map((model) => ({ ...model, ...WITHOUT_TOOLS })) }));
    const settings = { ...SETTINGS, model_catalog_json: catalog, ...(accountUrl && { chatgpt_base_url: accountUrl }) };
    // These JSON values are TOML too.
    const lines = Object.entries(settings).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
    writeFileSync(join(this.#path, "config.toml"), lines.join(""));

    // Never a copy: renewing a token spends the old one, so the new one must reach the user's file.
    // Windows keeps symbolic links for administrators.
    const link = process.platform === "win32" ? linkSync : symlinkSync;
    for (const name of table.requires_openai_auth ? [".env", "auth.json"] : [".env"]) {
      if (existsSync(codexPath(name))) link(codexPath(name), join(this.#path, name));
    }
    return models;
  }

  readonly remove = (): void => {
    process.off("exit", this.remove);
    try {
      removeTree(this.#path);
    } catch {
      // What stays behind holds neither the request nor a key, and must not cost the reply.
    }
  };

  async #bundledModels(signal: AbortSignal): Promise<Models> {
    const codex = startProgram("codex", ["debug", "models", "--bundled"], signal, this.surroundings);
    codex.stdin.end();
    let output = "";
    codex.stdout.setEncoding("utf8").on("data", (text) => output += text);
    await new Promise((done, fail) => codex.on("close", done).on("error", fail));
    const catalog = v.safeParse(Catalog, tryParse(output));
    if (catalog.success) return catalog.output.models;
    throw new Error("this version of Codex does not list its models, so their tools cannot be turned off");
  }
}
