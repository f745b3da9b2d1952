// A plugin as an iPolloWork 0.x local service. Settings come only from the credential form, which no model can edit.

import type { Bundle } from "../../core/bundle.ts";
import { createHost } from "../../core/create-host.ts";
import type { SecretField } from "../../core/fields.ts";
import type { Host } from "../../core/host.ts";
import { invoke } from "../../core/invoke.ts";
import { targetOf } from "../../core/key-rule.ts";
import { environmentOf, type Plugin } from "../../core/plugin.ts";
import { RunningCalls } from "../../core/running-calls.ts";
import type { Tool } from "../../core/tool.ts";
import { errorText, toPluginError } from "../../lib/errors.ts";
import { parseExact, roundNumbers, survivesRounding } from "../../lib/exact-json.ts";
import { lastingDataDir } from "./data.ts";
import { actionIdOf, formsOf } from "./names.ts";

export interface Runtime {
  authorization: { getCredential(methodId: string): Promise<Record<string, string> | null> };
  environment: { get(name: string): Promise<string | null | undefined> };
  storage: { dataDir: string };
}

interface ActionContext {
  sessionId?: string;
  workspaceId?: string;
  directory?: string;
}

export interface Service {
  actions: Record<string, (args: unknown, context?: ActionContext) => Promise<unknown>>;
  dispose(): Promise<void>;
}

export function createService(plugin: Plugin, _bundle: Bundle, runtime: Runtime): Service {
  const running = new RunningCalls();
  let formIsNew = true;

  async function act(tool: Tool, args: unknown, context: ActionContext, signal: AbortSignal): Promise<unknown> {
    const host = await hostOf(plugin, runtime);
    // Each save replaces the whole form, so every setting is chosen together, and a new service follows.
    if (formIsNew) { for (const key of Object.keys(plugin.fields)) plugin.onSettingChosen?.(key, host); }
    formIsNew = false;
    const { sessionId, workspaceId, directory } = context;
    const conversation = { id: sessionId ?? workspaceId ?? directory ?? "ipollowork", named: !!sessionId };
    // Not `runtime.workspace.root`, which may be another workspace's.
    const { text } = await invoke(tool, args, {
      ...host,
      signal,
      conversation,
      workspace: directory,
      roundsNumbers: true,
    });
    let isPlain = true;
    const result = roundNumbers(parseExact(text), (number) => isPlain &&= survivesRounding(number));
    // A number that no double holds can only leave as text.
    return isPlain ? result : text;
  }

  return {
    actions: Object.fromEntries(plugin.tools.map((tool) => [
      actionIdOf(plugin, tool),
      (args, context) => running.run((signal) => act(tool, args, context ?? {}, signal)).catch(rethrow),
    ])),
    dispose: () => running.stop(),
  };
}

/** The message reaches the model only from an error with a status and a code. */
function rethrow(error: unknown): never {
  throw Object.assign(new Error(errorText(error)), { status: 400, code: toPluginError(error).code });
}

async function hostOf(plugin: Plugin, runtime: Runtime): Promise<Host> {
  const form: Record<string, string> = {};
  for (const { id } of formsOf(plugin)) Object.assign(form, await runtime.authorization.getCredential(id));
  const variables = new Map<string, string | null | undefined>();
  for (const name of environmentOf(plugin)) variables.set(name, await runtime.environment.get(name));
  const place = `the ${plugin.title.en} plugin's credential form`;
  const dataDir = lastingDataDir(runtime.storage.dataDir);
  return createHost(plugin, {
    harness: "ipollowork",
    stored: () => form,
    place: () => place,
    variable: (name) => variables.get(name),
    secretSources(key, variable) {
      // The form is saved whole, so its key was typed for the address that the form itself gives.
      const { address } = targetOf(plugin.fields, plugin.fields[key] as SecretField, form);
      const terms = { isStored: true, confirmedFor: address ? [address] : [] };
      return [[place, form[key], terms], [variable, variables.get(variable)]];
    },
    dataDir: () => dataDir,
  });
}
