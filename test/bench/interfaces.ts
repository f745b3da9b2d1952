// Each tool through each interface, on usual inputs and ten times their size.
import { fileURLToPath } from "node:url";
import { dsh, row } from "../support/dsh.ts";
import { jevEnv, jevServer } from "../support/jev-server.ts";
import { mcpClient, rpcClient } from "../support/json-lines.ts";
import { callTool, modelServer } from "../support/model-server.ts";
import { builtFile, IDS, sandbox, until } from "../support/sandbox.ts";
import { figure, medians, printTable, timed } from "./measure.ts";
import { advisorSettings, SCHEMA, WORKLOADS } from "./workloads.ts";

export function startWorker(box, [command, ...flags]) {
  return rpcClient(
    box.start(command, [...flags, fileURLToPath(new URL("worker.mjs", import.meta.url))], { quiet: true }),
  );
}

function expectSuccess(failure) {
  if (failure) throw new Error(`A benchmarked call failed: ${failure}`);
}

async function overMcp(box, runtime) {
  const clients = {};
  for (const id of IDS) clients[id] = await mcpClient(box, id, { command: [...runtime, builtFile(id), "mcp"] });
  return ({ id, tool }, args) =>
    timed(async () => {
      const { error, status = "ok" } = await clients[id].call(tool, args);
      expectSuccess(error ?? status !== "ok");
    });
}

function asService(box, runtime, model) {
  const worker = startWorker(box, runtime);
  return async ({ id, action }, args) => {
    const form = id === "advisor" ? advisorSettings(model) : null;
    return (await worker.request("action", { file: builtFile(id), action, args, form })).ms;
  };
}

function onCommandLine(box, [command, ...flags]) {
  return ({ id, tool }, args) =>
    timed(async () => {
      const { code, stderr } = await box.run(command, [...flags, builtFile(id), "call", tool], {
        input: JSON.stringify(args),
      });
      expectSuccess(code && `exit ${code} ${stderr}`);
    });
}

/** A second plugin times the tool inside DSH's pipeline, leaving out the turn around it. */
async function inDsh(box, _runtime, model) {
  const stopwatch = `export const apply = (ctx) => void ctx.on("tools/execute", async (_call, next) => {
    const started = performance.now(), result = await next();
    console.error(result.isError ? "took forever" : "took " + (performance.now() - started));
    return result;
  });`;
  const advisor = { ...advisorSettings(model), baseUrl: undefined, provider: "deepseek-official" };
  const rows = [row("jev"), row("structured-output", { presets: ["standard"] }), row("advisor", advisor)];
  const web = await dsh(box, model, [...rows, {
    id: "stopwatch",
    name: box.write("stopwatch.mjs", stopwatch, box.root),
  }]).web();
  return async ({ tool }, args) => {
    const chat = await web.open();
    if (args.schema) await chat.command(`/json-schema ${JSON.stringify(SCHEMA)}`);
    model.script.push(callTool(tool, args.output ?? args));
    web.output.stderr = "";
    await chat.say("Go");
    const ms = Number((await until(() => /took (\S+)\n/.exec(web.output.stderr)))[1]);
    expectSuccess(Number.isNaN(ms) && tool);
    return ms;
  };
}

export async function benchInterfaces(runtimes) {
  const [jev, model] = [await jevServer(), await modelServer([], { big: "Profile it first. ".repeat(40) })];
  const callers = {};
  for (
    const [name, start] of Object.entries({ DSH: inDsh, MCP: overMcp, Service: asService, Command: onCommandLine })
  ) {
    for (const [runtimeName, runtime] of Object.entries(runtimes).slice(0, start === inDsh ? 1 : undefined)) {
      const box = sandbox(jevEnv(jev));
      box.settings("advisor", advisorSettings(model));
      callers[`${name}, ${runtimeName}`] = await start(box, runtime, model);
    }
  }
  const rows = [];
  for (const workload of WORKLOADS) {
    for (const scale of workload.scales) {
      const args = workload.args(scale);
      const contenders = Object.entries(callers).map(([name, call]) => [name, () => call(workload, args)]);
      const result = await medians(Object.fromEntries(contenders), 9, 3);
      rows.push([
        `\`${workload.tool}\``,
        `${figure(JSON.stringify(args).length / 1000)} K`,
        ...Object.values(result).map(figure),
      ]);
    }
  }
  printTable(
    "Milliseconds a call, the stand-in's time included",
    ["Tool", "Characters", ...Object.keys(callers)],
    rows,
  );
}
