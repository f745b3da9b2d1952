// Mounts a plugin in DeepSeek Harness. Nothing here may throw: that would stop DSH from starting.

import process from "node:process";
import type { Bundle } from "../../../core/bundle.ts";
import type { Host } from "../../../core/host.ts";
import { invoke } from "../../../core/invoke.ts";
import { guidanceOf, packageName, type Plugin } from "../../../core/plugin.ts";
import { RunningCalls } from "../../../core/running-calls.ts";
import type { StoredSettings } from "../../../core/settings.ts";
import { readLaunchVariablesWith } from "../../../lib/environment.ts";
import { messageOf } from "../../../lib/errors.ts";
import { assetsOf } from "../names.ts";
import { SECOND_COPY, TakenNames } from "../notices.ts";
import { toolCall } from "./call.ts";
import { serveCards } from "./channel.ts";
import { schemasOf } from "./config.ts";
import { type Attempt, isSubagent } from "./context.ts";
import { hostOf, isPackage, placeOf, trustedVariable } from "./host.ts";
import { asOnlyCopy } from "./one-copy.ts";
import type { Context, Execution, ToolDefinition } from "./services.ts";
import { liveSettings } from "./settings.ts";
import { toDefinition } from "./tool.ts";
import { superviseTurns } from "./turns.ts";
import { keepFailure } from "./wordings.ts";

const GUIDANCE_ORDER = 160;

/** Returns nothing, since DSH takes a returned object for an error. */
export async function apply(plugin: Plugin, bundle: Bundle, ctx: Context, config?: StoredSettings): Promise<void> {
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
    schemasOf(plugin.fields).showOnCard([SECOND_COPY]);
  }
  const start = (): Promise<void> => attempt("start", () => mount(plugin, bundle, ctx, config ?? {}, attempt));
  await attempt("start", () => asOnlyCopy(plugin, ctx, start, standBy));
}

async function mount(
  plugin: Plugin,
  bundle: Bundle,
  ctx: Context,
  config: StoredSettings,
  attempt: Attempt,
): Promise<void> {
  if (ctx.get("launchEnvironment")) readLaunchVariablesWith((name) => trustedVariable(ctx, name));
  const schemas = schemasOf(plugin.fields);
  schemas.showOnCard([]);
  const settings = await liveSettings(plugin, ctx, config, schemas, attempt);
  const host = hostOf(plugin, ctx, settings.read);
  serveCards(
    ctx,
    packageName(plugin),
    async () => (await import("./card-methods.ts")).cardMethods(plugin, ctx, host, settings.read),
  );
  if (!isPackage(plugin, ctx)) {
    ctx.inject(
      ["clientModules", "loader", "webServer"],
      (page) =>
        void attempt(
          "offer its cards",
          async () => (await import("./drop-in-cards.ts")).offerCards(plugin, bundle, page, host.dataDir()),
        ),
    );
  }
  const taken = new TakenNames(plugin, placeOf(plugin, ctx), schemas.showOnCard);
  const nameTaken = (tool: string): void => void attempt("note a taken name", () => taken.add(tool));
  await attempt("clear its notices", () => taken.forgetEarlierRun());
  await offerTools(ctx, definitionsOf(plugin, bundle, ctx, host), nameTaken, attempt);

  const { skill, turns: hooks } = plugin;
  await attempt("prepare the run", () => plugin.onStartup?.(host, process.cwd()));
  if (hooks) settings.onChange(superviseTurns({ plugin, hooks, ctx, host, nameTaken }, attempt));
  if (skill) {
    const { name, description, content } = skill;
    ctx.inject(
      ["skills"],
      ({ skills }) =>
        void attempt("add its skill", () => skills.register({ name, description, content, source: "runtime" })),
    );
  }
  if (plugin.guidance) {
    const name = packageName(plugin);
    ctx.inject(
      ["systemPrompt"],
      ({ systemPrompt }) => void systemPrompt.section({ name, order: GUIDANCE_ORDER, text: () => "" }),
    );
    // A section's own `text` cannot wait, as for a credential.
    ctx.on("system-prompt/assemble", async ({ sections }, { agent }, next) => {
      const section = sections.find((section) => section.name === name);
      if (section && !(agent && isSubagent(agent))) section.text = await guidanceOf(plugin, host) ?? "";
      return next();
    });
  }
  settings.onChange((key) => void attempt(`take in ${key}`, () => plugin.onSettingChosen?.(key, host)));
}

function definitionsOf(plugin: Plugin, bundle: Bundle, ctx: Context, host: Host): ToolDefinition[] {
  const running = new RunningCalls();
  ctx.effect(() => () => running.stop());
  return plugin.tools.filter(({ name }) => name !== plugin.turns?.answer?.replaces).map((tool) => {
    const { name, description } = tool;
    const run = (args: unknown, execution: Execution): Promise<string> =>
      running.run(
        async (signal) => (await invoke(tool, args, toolCall(host, ctx, execution, signal))).text,
        execution.signal,
      );
    const onFailure = (error: unknown): void => keepFailure(host, error);
    return toDefinition({
      name,
      description,
      parameters: assetsOf(bundle).parameters[name]!,
      concurrent: true,
      run,
      onFailure,
    });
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
