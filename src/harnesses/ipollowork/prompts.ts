// A plugin's skill and command, worded for the route by which the model reaches its tools.

import { packageName, type Plugin, type Skill, skillFile } from "../../core/plugin.ts";
import type { ChatCommand } from "../../core/turns.ts";
import { actionIdOf } from "./names.ts";
import type { Part } from "./schema.ts";
import { bilingual } from "./texts.ts";

export interface Route {
  /** Goes before each name. Packages that install the same path share the file, and removing one breaks the other. */
  prefix: string;
  howToCall: string;
  /** Puts the route's names in place of the tools' own. */
  reword(text: string): string;
}

export function mcpRoute({ title }: Plugin): Route {
  return {
    prefix: "",
    howToCall: `The tools named here come from the ${title.en} MCP server, and may carry its name as a prefix. ` +
      "If you lack them, tell the user to add that server to this workspace.",
    reword: (text) => text,
  };
}

export function serviceRoute(plugin: Plugin): Route {
  const actionIds = new Map(plugin.tools.map((tool) => [tool.name, actionIdOf(plugin, tool)]));
  return {
    prefix: "tripod-",
    howToCall: `To call ${[...actionIds.values()].map((id) => `\`${id}\``).join(" or ")}, use the tool ` +
      `\`ipollowork_extension_call\` with \`{"extensionId": "${packageName(plugin)}", "action": <that name>, ` +
      '"args": <its arguments>}`. `ipollowork_extension_list_actions` describes the arguments.',
    reword: (text) => text.replace(/\w+/g, (word) => actionIds.get(word) ?? word),
  };
}

export function promptsOf({ skill, turns }: Plugin, route: Route): Part[] {
  return [...skill ? [skillPart(skill, route)] : [], ...turns?.command ? [commandPart(turns.command, route)] : []];
}

function skillPart(skill: Skill, { prefix, howToCall, reword }: Route): Part {
  const name = prefix + skill.name;
  const content = `${howToCall}\n\n${reword(skill.unaidedContent ?? skill.content)}`;
  return [
    { type: "skill", id: name, path: `skills/${name}/SKILL.md` },
    skillFile({ name, description: reword(skill.description), content }),
  ];
}

function commandPart(command: ChatCommand, { prefix, howToCall, reword }: Route): Part {
  const name = prefix + command.name;
  const description = bilingual(command.description);
  return [
    { type: "command", id: name, path: `commands/${name}.md`, description },
    `---\ndescription: ${JSON.stringify(description)}\n---\n\n${howToCall}\n\n${
      reword(command.prompt)
    }\n\n$ARGUMENTS\n`,
  ];
}
