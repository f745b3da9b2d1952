// Every verb. Each is imported only when it runs.

import { join } from "node:path";
import type { Plugin, Subcommand } from "../core/types.ts";
import { dataPathOf } from "../harnesses/dsh/names.ts";
import { dshHome } from "./settings-file.ts";
import type { Verb } from "../core/command.ts";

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
    {
      name: "install",
      operands: ["<dsh|codex>"],
      options: { profile: "P" },
      summary:
        "Put this file into a harness, or upgrade it there. In DSH, into web and headless unless a profile is named.",
      run: async (invocation) => (await import("./install.ts")).install(invocation),
    },
    {
      name: "uninstall",
      operands: ["<dsh|codex>"],
      options: { profile: "P" },
      summary: "Take the plugin out of a harness. Settings and records are kept.",
      run: async (invocation) => (await import("./install.ts")).uninstall(invocation),
    },
    {
      name: "doctor",
      operands: [],
      summary: "Say what is set up, what is not, and the next step.",
      run: async (invocation) => (await import("./doctor.ts")).doctor(invocation),
    },
    {
      name: "verify",
      operands: ["<file>"],
      options: { key: "public.pem" },
      summary: "Check another download against its .sig, with the publisher's key.",
      run: async (invocation) => (await import("./verify.ts")).verify(invocation),
    },
    ...(plugin.finalAnswer
      ? [{
        name: "repair",
        operands: [],
        summary: "Mend the conversations that DSH 0.2 cannot open because of release 0.1.0, keeping a copy.",
        run: async () => ({ text: (await import("../harnesses/dsh/setup/repair.ts")).repairLogs(plugin, dshHome()) }),
      }]
      : []),
    ...(plugin.subcommands ?? []).map(toVerb),
  ];
}

function toVerb({ run, ...shown }: Subcommand): Verb {
  return {
    ...shown,
    async run({ plugin, host, operands }) {
      const { serviceDataDirs } = await import("../harnesses/ipollowork/data.ts");
      const dataDirs =
        (): string[] => [host.dataDir(), join(dshHome(), ...dataPathOf(plugin)), ...serviceDataDirs(plugin)];
      return { text: await run(operands, host, dataDirs) };
    },
  };
}
