// A plugin as one of OpenCode's: its tools, skill and guidance, and the hooks of the parts that it uses.

import { join } from "node:path";
import type { Bundle } from "../../core/bundle.ts";
import type { Call, Host } from "../../core/host.ts";
import { invoke } from "../../core/invoke.ts";
import { takesLogins } from "../../core/login.ts";
import { guidanceOf, packageName, type Plugin, skillFile } from "../../core/plugin.ts";
import { RunningCalls } from "../../core/running-calls.ts";
import type { Tool } from "../../core/tool.ts";
import { errorText } from "../../lib/errors.ts";
import { doubtLargeNumbers } from "../../lib/exact-json.ts";
import { writeAtomically } from "../../lib/files.ts";
import { textAt } from "../../lib/homes.ts";
import type { Json } from "../../lib/json.ts";
import { createApi, type Hooks, isScripted, type PluginInput, type ToolContext, type UserMessage } from "./api.ts";
import { readCatalog } from "./catalog.ts";
import { createConversations } from "./conversations.ts";
import { askForApprovals, createUser } from "./user.ts";

export async function mount(host: Host, plugin: Plugin, bundle: Bundle, input: PluginInput): Promise<object> {
  const name = packageName(plugin);
  // Of two copies, such as the user's and a project's, the first serves.
  if (Symbol.for(name) in input.client) return {};
  Object.assign(input.client, { [Symbol.for(name)]: true });

  const [api, running, disposed] = [createApi(input), new RunningCalls(), new AbortController()];
  const conversations = createConversations(api, name);
  const login = takesLogins(plugin) ? (await import("./login.ts")).createLogin(api, name) : undefined;
  const report = (error: unknown): void => console.error(`${name}: ${errorText(error)}`);

  async function callFor(
    asker: Pick<UserMessage, "sessionID" | "agent" | "model">,
    signal = disposed.signal,
  ): Promise<Call> {
    const load = () => Promise.resolve(login!.open(asker.sessionID));
    return {
      ...host,
      logins: login && { ...host.logins, opencode: { title: "OpenCode", load, onlyInside: true } },
      signal,
      conversation: await conversations.open(asker.sessionID),
      workspace: input.directory,
      roundsNumbers: true,
      log: isScripted() ? console.error : undefined,
      catalog: (kinds) => readCatalog(api, asker, kinds),
    };
  }

  function execute(tool: Tool, args: Json, context: ToolContext): Promise<string> {
    const { sessionID, messageID, callID, agent, abort, extra: { model: { providerID, id } } } = context;
    return running.run(async (signal) => {
      const call = await callFor({ sessionID, agent, model: { providerID, modelID: id } }, signal);
      // Some providers number the calls of each message anew.
      const lent = { callId: `${messageID} ${callID}`, user: createUser(api, name, context, signal) };
      return (await invoke(tool, doubtLargeNumbers(args), { ...call, ...lent })).text;
    }, abort).catch((error) => Promise.reject(new Error(errorText(error))));
  }

  const own: Hooks = {
    config(config) {
      askForApprovals(config, name);
      if (!plugin.skill) return;
      // OpenCode reads skills only from files.
      const [folder, text] = [join(host.dataDir(), "skill"), skillFile(plugin.skill)];
      if (textAt(folder, "SKILL.md") !== text) writeAtomically(join(folder, "SKILL.md"), text);
      ((config.skills ??= {}).paths ??= []).push(folder);
    },
    // `args` can only declare required ones.
    "tool.definition"({ toolID }, definition) {
      if (Object.hasOwn(bundle.schemas, toolID)) definition.jsonSchema = bundle.schemas[toolID];
    },
    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      const guidance = await guidanceOf(plugin, host);
      // In the same message, since some models take only one.
      if (guidance && sessionID && !(await conversations.open(sessionID)).isSubagent) system[0] += `\n\n${guidance}`;
    },
  };
  const turns = plugin.turns && (await import("./turns.ts")).turnHooks(plugin.turns, api, conversations, callFor);
  try {
    plugin.onStartup?.(host, input.directory);
  } catch (error) {
    report(error);
  }
  return {
    ...combine([login?.hooks, turns, own], report),
    tool: Object.fromEntries(plugin.tools.map((tool) => [
      tool.name,
      { description: tool.description, args: bundle.schemas[tool.name]?.properties, execute: execute.bind(null, tool) },
    ])),
    dispose: () => (disposed.abort(), running.stop()),
  };
}

/** A hook that fails must not fail the prompt, except `chat.params`, which throws to end a turn. */
function combine(sets: (Hooks | undefined)[], report: (error: unknown) => void): Hooks {
  const all = sets.flatMap((hooks) => Object.entries(hooks ?? {}));
  return Object.fromEntries(all.map(([name]) => [name, async (...args: unknown[]) => {
    for (const [, hook] of all.filter(([other]) => other === name)) {
      try {
        await hook(...args);
      } catch (error) {
        if (name === "chat.params") throw error;
        report(error);
      }
    }
  }]));
}
