// Mounts a plugin in DeepSeek Harness. Nothing here may throw: that would stop DSH from starting.

import process from "node:process";
import { guidanceOf, packageName } from "../../../core/define.ts";
import { messageOf } from "../../../lib/errors.ts";
import { invoke } from "../../../core/invoke.ts";
import type { StoredSettings } from "../../../core/settings.ts";
import type { Host, Plugin } from "../../../core/types.ts";
import type { Bundle } from "../../../core/bundle.ts";
import { RunningCalls } from "../../../core/running-calls.ts";
import { createCall } from "./call.ts";
import type { Schemas } from "./config.ts";
import { type Attempt, createHost, isSubagent, placeOf } from "./host.ts";
import { createModels } from "./models.ts";
import { SECOND_COPY, TakenNames } from "../notices.ts";
import { asOnlyCopy } from "./one-copy.ts";
import type { Context, Execution, ToolDefinition } from "./services.ts";
import { liveSettings } from "./settings.ts";
import { toDefinition } from "./tool.ts";
import { superviseTurns } from "./turns.ts";

const GUIDANCE_ORDER = 160;

export interface Row {
  ctx: Context;
  config: StoredSettings;
  schemas: Schemas;
}

export async function apply(plugin: Plugin, parameters: Bundle["schemas"], row: Row): Promise<void> {
  // DSH's own logger prints nothing by default.
  const attempt: Attempt = async (what, action) => {
    try {
      return await action();
    } catch (error) {
      console.error(`${packageName(plugin)} could not ${what}: ${messageOf(error)}`);
    }
  };
  function standBy(): void {
    console.error(`${packageName(plugin)}: ${SECOND_COPY.text.en}`);
    row.schemas.showOnCard([SECOND_COPY]);
  }
  const start = (): Promise<void> => attempt("start", () => mount(plugin, parameters, row, attempt));
  await attempt("start", () => asOnlyCopy(plugin, row.ctx, start, standBy));
}

async function mount(plugin: Plugin, parameters: Bundle["schemas"], row: Row, attempt: Attempt): Promise<void> {
  const { ctx, config, schemas } = row;
  schemas.showOnCard([]);
  const settings = await liveSettings(plugin, ctx, config, schemas, attempt);
  const host = Object.assign(createHost(plugin, ctx, settings.read), {
    models: createModels(ctx, packageName(plugin)),
  });
  const taken = new TakenNames(plugin, placeOf(plugin, ctx), schemas);
  const nameTaken = (tool: string): void => void attempt("note a taken name", () => taken.add(tool));
  await attempt("clear its notices", () => taken.forgetEarlierRun());
  await offerTools(ctx, definitionsOf(plugin, parameters, ctx, host), nameTaken, attempt);

  const { skill, finalAnswer } = plugin;
  if (finalAnswer) {
    await attempt("prepare the run", () => finalAnswer.prepare(host, process.cwd()));
    settings.onChange(superviseTurns({ plugin, rule: finalAnswer, ctx, host, nameTaken }, attempt));
  }
  if (skill) {
    const { name, description, content } = skill;
    ctx.inject(
      ["skills"],
      ({ skills }) =>
        void attempt("add its skill", () => skills.register({ name, description, content, source: "runtime" })),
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
  settings.onChange((key) => void attempt(`take in ${key}`, () => plugin.onChosen?.(key, host)));
}

function definitionsOf(plugin: Plugin, parameters: Bundle["schemas"], ctx: Context, host: Host): ToolDefinition[] {
  const running = new RunningCalls();
  ctx.effect(() => () => running.stop());
  return plugin.tools.filter(({ name }) => name !== plugin.finalAnswer?.tool).map((tool) => {
    const { name, description } = tool;
    const run = (args: unknown, execution: Execution): Promise<string> =>
      running.run(
        async (signal) => (await invoke(tool, args, createCall(host, ctx, execution, signal))).text,
        execution.signal,
      );
    return toDefinition({ name, description, parameters: parameters[name]!.lowered, concurrent: true, run });
  });
}

async function offerTools(
  ctx: Context,
  definitions: ToolDefinition[],
  nameTaken: (tool: string) => void,
  attempt: Attempt,
): Promise<void> {
  for (const definition of definitions) {
    const { name } = definition;
    await attempt(`add ${name}`, () => ctx.tools.get(name) ? nameTaken(name) : void ctx.tools.register(definition));
  }
  // A tool that is given to one agent or preset hides ours without any error.
  ctx.on("agent/pre-step", ({ agent, step }, next) => {
    void attempt("check its tools", () => {
      for (const { name, description } of step === 1 ? definitions : []) {
        if ((ctx.tools.get(name, agent)?.description ?? description) !== description) nameTaken(name);
      }
    });
    return next();
  });
}
