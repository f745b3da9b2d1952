// Claude Code, which runs the file as an MCP server and tells it of sessions and turns through hooks.

import type { Harness } from "../../core/harness.ts";
import { isObject } from "../../lib/json.ts";
import { END_COMMAND } from "./names.ts";

export const claude: Harness = {
  id: "claude",
  title: "Claude Code",
  dialect: {
    matches: ({ client }) => isObject(client.clientInfo) && client.clientInfo.name === "claude-code",
    // At 80 columns. With a fifth line it would show only three.
    promptRoom: { columns: 74, rows: 4, listColumns: 46 },
    load: async () => (await import("./dialect.ts")).createDialect,
  },
  headless: async (plugin) => (await import("./headless.ts")).createHeadless(plugin),
  login: async () => (await import("./login.ts")).openLogin,
  loginVariables: [
    "CLAUDE_CONFIG_DIR",
    ...["BASE_URL", "API_KEY", "AUTH_TOKEN", "CUSTOM_HEADERS"].map((name) => `ANTHROPIC_${name}`),
    ...["OAUTH_TOKEN", "USE_BEDROCK", "USE_FOUNDRY", "USE_VERTEX"].map((name) => `CLAUDE_CODE_${name}`),
  ],
  installer: { load: () => import("./setup.ts") },
  commands: (plugin) =>
    plugin.turns?.end
      ? [{
        name: END_COMMAND,
        operands: [],
        summary: "For Claude Code's hook: print what `claude -p` did not show.",
        run: async (invocation) => (await import("./unshown.ts")).printUnshown(invocation),
      }]
      : [],
  build: () => import("./build.ts"),
};
