// Every command. Each is imported only when it runs.

import type { Command } from "../core/command.ts";
import type { Plugin } from "../core/plugin.ts";
import { HARNESSES } from "../harnesses/index.ts";
import { standaloneHost } from "./host.ts";
import { leavePluginFolder, workingDirectory } from "./working-directory.ts";

export function commandsOf(plugin: Plugin): Command[] {
  const installable = HARNESSES.filter(({ installer }) => installer);
  const installing = {
    operands: [`<${installable.map(({ id }) => id).join("|")}>`],
    options: Object.assign({}, ...installable.map(({ installer }) => installer?.options)),
  };
  return [
    {
      name: "mcp",
      operands: [],
      options: { hooks: "" },
      summary: "Serve the tools over stdio. --hooks also serves the harness's hooks.",
      async run({ bundle, host, options }) {
        const workspace = workingDirectory(bundle);
        if (!workspace) leavePluginFolder();
        const dialects = HARNESSES.flatMap(({ id, dialect }) =>
          dialect ? { ...dialect, host: standaloneHost(plugin, bundle, id) } : []
        );
        const { serve } = await import("../mcp/index.ts");
        await serve({ plugin, bundle, host, workspace, dialects, servesHooks: options.hooks === true });
        return { text: "" };
      },
    },
    {
      name: "call",
      operands: ["<tool>", "[json]"],
      summary: "Run one tool and print its result. Without json, the arguments come from stdin.",
      run: async (invocation) => (await import("./call.ts")).call(plugin, invocation),
    },
    {
      name: "config",
      operands: ["[get|set|unset|confirm]", "[key]", "[value]"],
      options: { for: "harness" },
      summary: "Show or change the settings. A secret is read from stdin and never printed.",
      details: [
        "config                      Show and explain every setting.",
        "config get <key>            Print the value in force. Exits with 1 if there is none.",
        "config set <key> <value>    Save a value.",
        "config unset <key>          Remove one.",
        "config confirm <key> [url]  Let the stored key go to a new address, by default the one in force.",
        "--for <harness>             Read or change what holds in that harness only.",
      ].join("\n"),
      run: async (invocation) => (await import("./config.ts")).config(plugin, invocation),
    },
    {
      name: "install",
      ...installing,
      options: { ...installing.options, downgrade: "" },
      summary: "Put this file into a harness, or upgrade it there. --downgrade lets it replace a newer copy.",
      run: async (invocation) => (await import("./install.ts")).install(plugin, invocation),
    },
    {
      name: "uninstall",
      ...installing,
      summary: "Take the plugin out of a harness. Settings and records are kept.",
      run: async (invocation) => (await import("./uninstall.ts")).uninstall(plugin, invocation),
    },
    {
      name: "doctor",
      operands: [],
      options: plugin.checkOnline ? { online: "" } : {},
      summary: `Say what is set up, what is not, and the next step.${
        plugin.checkOnline ? " --online sends one tiny request." : ""
      }`,
      run: async (invocation) => (await import("./doctor.ts")).doctor(plugin, invocation),
    },
    {
      name: "verify",
      operands: ["<file>"],
      options: { key: "public.pem" },
      summary: "Check another download against its .sig, with the publisher's key.",
      run: async (invocation) => (await import("./verify.ts")).verify(invocation),
    },
    ...plugin.commands ?? [],
    ...HARNESSES.flatMap(({ commands }) => commands?.(plugin) ?? []),
  ];
}
