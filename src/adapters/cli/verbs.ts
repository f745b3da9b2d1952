// Every verb. Each is imported only when it runs.

import { join } from "node:path";
import type { Plugin, Subcommand } from "../../host/types.ts";
import { homeFolder } from "../standalone/settings-file.ts";
import type { Verb } from "./verb.ts";

export function verbsOf(plugin: Plugin): Verb[] {
  return [
    {
      name: "mcp",
      operands: [],
      options: plugin.finalAnswer ? { hooks: "" } : {},
      summary: `Serve the tools over stdio.${plugin.finalAnswer ? " --hooks also serves Codex's hooks." : ""}`,
      async run({ bundle, host, options }) {
        await (await import("../mcp/index.ts")).serve(plugin, bundle, host, options.hooks === true);
        return { text: "" };
      },
    },
    {
      name: "call",
      operands: ["<tool>", "[json]"],
      summary: "Run one tool and print its result. Without json, the arguments come from stdin.",
      run: async (invocation) => (await import("./call.ts")).call(invocation),
    },
    {
      name: "config",
      operands: ["[set|unset]", "[key]", "[value]"],
      summary: "Show or change the settings. A secret is read from stdin and never printed.",
      run: async (invocation) => (await import("./config.ts")).config(invocation),
    },
    ...(plugin.subcommands ?? []).map(toVerb),
  ];
}

function toVerb({ run, ...shown }: Subcommand): Verb {
  return {
    ...shown,
    async run({ plugin, host, operands }) {
      const dataDirs = (): string[] => [host.dataDir(), join(homeFolder("DSH_HOME", ".dsh"), "tripod", plugin.id)];
      return { text: await run(operands, host, dataDirs) };
    },
  };
}
