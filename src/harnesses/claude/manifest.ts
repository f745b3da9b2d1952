// The files that make a folder a Claude Code plugin, or a marketplace of such. Claude Code also loads `.mcp.json` and
// `hooks/hooks.json`, which are in another harness's dialect, so what is declared here replaces what they hold.

import type { Bundle } from "../../core/bundle.ts";
import { hookCalling, turnEventsOf } from "../../core/hooks.ts";
import { MAX_CALL_MS } from "../../core/models.ts";
import { aboutOf, packageName, type Plugin, skillFiles } from "../../core/plugin.ts";
import { type Files, json } from "../../lib/generated.ts";
import { END_COMMAND, toolPrefix } from "./names.ts";

const FOLDER = ".claude-plugin";
/** The fields of the hook's input that each event passes on, besides those of all. */
const FIELDS = {
  PreToolUse: ["tool_name", "tool_use_id"],
  UserPromptSubmit: ["prompt"],
  Stop: ["last_assistant_message", "background_tasks"],
};

export function files(plugin: Plugin, { version }: Omit<Bundle, "path">): Files {
  const { command } = plugin.turns ?? {};
  const commandFile = `${FOLDER}/${command?.name}.md`;
  const server = {
    command: "node",
    args: [fileOf(plugin), "mcp", "--hooks"],
    alwaysLoad: true,
    timeout: MAX_CALL_MS,
  };
  return {
    [`${FOLDER}/plugin.json`]: json({
      ...aboutOf(plugin, version),
      // Under the name that `.mcp.json` uses.
      mcpServers: { [packageName(plugin)]: server },
      commands: command && [`./${commandFile}`],
    }),
    ...skillFiles(plugin),
    // The terminal refuses a command that nobody declares, and without `name` wants the plugin's before it.
    // The model gets this text only where hooks are off.
    ...(command && {
      [commandFile]: `---\nname: ${command.name}\ndescription: ${JSON.stringify(command.description.en)}\n` +
        `argument-hint: ${JSON.stringify(command.hint)}\ndisable-model-invocation: true\n---\n\n` +
        `${command.prompt}\n\n$ARGUMENTS\n`,
    }),
  };
}

/** The file that makes a folder with these plugins under `dist/` a Claude Code marketplace. */
export function marketplaceOf(name: string, plugins: Plugin[]): Files {
  const entries = plugins.map((plugin) => ({
    name: packageName(plugin),
    description: plugin.description.en,
    source: `./dist/${plugin.id}`,
    // An entry's hooks replace those of `hooks/hooks.json`, event by event. A manifest's would run beside them.
    hooks: hooksOf(plugin),
  }));
  return { [`${FOLDER}/marketplace.json`]: json({ name, owner: { name: "Tripod" }, plugins: entries }) };
}

function hooksOf(plugin: Plugin): object {
  const name = packageName(plugin);
  const calling = Object.fromEntries((["PreToolUse", ...turnEventsOf(plugin)] as const).map((event) => {
    const fields = ["hook_event_name", "session_id", "agent_id", "cwd", "transcript_path", ...FIELDS[event]];
    const matcher = event === "PreToolUse" ? `${toolPrefix(plugin)}.*` : undefined;
    return [event, [{ matcher, hooks: [hookCalling(`plugin:${name}:${name}`, fields)] }]];
  }));
  // By then the server has stopped.
  const ending = { type: "command", command: "node", args: [fileOf(plugin), END_COMMAND] };
  return { ...calling, ...(plugin.turns?.end && { SessionEnd: [{ hooks: [ending] }] }) };
}

function fileOf({ id }: Plugin): string {
  return `\${CLAUDE_PLUGIN_ROOT}/${id}.mjs`;
}
