// Codex, which runs the file as an MCP server and tells it of turns through hooks.

import type { Harness } from "../../core/harness.ts";
import { objectAt } from "../../lib/json-at.ts";
import { isObject } from "../../lib/json.ts";
import { MANIFEST_FOLDER, SANDBOX_STATE } from "./names.ts";

export const codex: Harness = {
  id: "codex",
  title: "Codex",
  dialect: {
    // Not the client's name, which a program that embeds Codex may change.
    matches: ({ client, meta }) =>
      typeof meta.threadId === "string" || isObject(meta[SANDBOX_STATE]) ||
      // All that tells at `initialize`, where the guidance must already follow Codex's own settings and login.
      Object.keys(objectAt(client, "capabilities", "experimental")).some((name) => name.startsWith("codex/")),
    capabilities: { [SANDBOX_STATE]: {} },
    pluginFolderMark: MANIFEST_FOLDER,
    // What is left of 80×24 beside the form's title, both choices and the keys.
    promptRoom: { columns: 76, rows: 10 },
    callLimitMs: 300_000,
    load: async () => (await import("./dialect.ts")).createDialect,
  },
  headless: async (plugin) => (await import("./headless.ts")).createHeadless(plugin),
  login: async () => (await import("./login/index.ts")).openLogin,
  installer: { load: () => import("./setup.ts") },
  build: () => import("./build.ts"),
};
