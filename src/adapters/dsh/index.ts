// Mounts a plugin in DeepSeek Harness. Nothing here may throw: that would stop DSH from starting.

import process from "node:process";
import { guidanceOf, packageName } from "../../host/define.ts";
import { messageOf } from "../../host/errors.ts";
import { invoke } from "../../host/invoke.ts";
import type { StoredSettings } from "../../host/settings.ts";
import type { Host, Plugin } from "../../host/types.ts";
import type { Bundle } from "../bundle.ts";
import { RunningCalls } from "../running-calls.ts";
import { createCall } from "./call.ts";
import { createHost, isSubagent } from "./host.ts";
import { createModels } from "./models.ts";
import type { Context, Execution } from "./services.ts";
import { toDefinition } from "./tool.ts";
import { type Attempt, superviseTurns } from "./turns.ts";
import { liveSettings, onSettingsChange } from "./versions.ts";

const GUIDANCE_ORDER = 160;

export function apply(plugin: Plugin, schemas: Bundle["schemas"], ctx: Context, config: StoredSettings): void {
  const attempt: Attempt = (what, action) => {
    try {
      action();
    } catch (error) {
      // DSH's own logger prints nothing by default.
      console.error(`${packageName(plugin)} could not ${what}: ${messageOf(error)}`);
    }
  };
  attempt("start", () => {
    claimOnlyCopy(plugin, ctx);
    mount(plugin, schemas, ctx, config, attempt);
  });
}

/** Two installs are two modules, so only a global can tell the second of the first. */
function claimOnlyCopy(plugin: Plugin, ctx: Context): void {
  const claim = Symbol.for(packageName(plugin));
  if (claim in globalThis) throw new Error("it is installed twice. The first copy is in use; remove the other.");
  ctx.effect(() => {
    Reflect.set(globalThis, claim, true);
    return () => void Reflect.deleteProperty(globalThis, claim);
  });
}

function mount(
  plugin: Plugin,
  schemas: Bundle["schemas"],
  ctx: Context,
  config: StoredSettings,
  attempt: Attempt,
): void {
  const stored = liveSettings(plugin, ctx, config);
  const host: Host = { ...createHost(plugin, ctx, stored), models: createModels(ctx, packageName(plugin)) };
  const running = new RunningCalls();
  ctx.effect(() => () => running.stop());

  const { skill, finalAnswer } = plugin;
  for (const tool of plugin.tools.filter(({ name }) => name !== finalAnswer?.tool)) {
    const { name, description } = tool;
    const run = (args: unknown, execution: Execution): Promise<string> =>
      running.run(
        async (signal) => (await invoke(tool, args, createCall(host, ctx, execution, signal))).text,
        execution.signal,
      );
    const definition = toDefinition({ name, description, parameters: schemas[name]!.lowered, concurrent: true, run });
    attempt(`add ${name}`, () => ctx.tools.register(definition));
  }
  if (finalAnswer) {
    attempt("prepare the run", () => finalAnswer.prepare(host, process.cwd()));
    onSettingsChange(ctx, stored, superviseTurns(plugin, finalAnswer, ctx, host, attempt));
  }
  if (skill) {
    ctx.inject(
      ["skills"],
      ({ skills }) => attempt("add its skill", () => skills.register({ ...skill, source: "runtime" })),
    );
  }
  if (plugin.guidance) {
    ctx.inject(["systemPrompt"], ({ systemPrompt }) =>
      void systemPrompt.section({
        name: packageName(plugin),
        order: GUIDANCE_ORDER,
        text: ({ agent }) => agent && isSubagent(agent) ? "" : guidanceOf(plugin, host) ?? "",
      }));
  }
  if (plugin.onChosen) {
    onSettingsChange(ctx, stored, (key) => attempt(`take in ${key}`, () => plugin.onChosen?.(key, host)));
  }
}
