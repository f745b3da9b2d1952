// Each tool through each interface, on usual inputs and ten times their size.
import { fileURLToPath } from "node:url";
import { dsh, row } from "../support/dsh.ts";
import { jevEnv, jevServer } from "../support/jev-server.ts";
import { mcpClient, rpcClient } from "../support/json-lines.ts";
import { callTool, modelServer } from "../support/model-server.ts";
import { opencode } from "../support/opencode.ts";
import { builtFile, IDS, sandbox, until } from "../support/sandbox.ts";
import { commandRows } from "./commands.ts";
import { figure, medians, printTable, timed } from "./measure.ts";
import { advisorSettings, READINGS, SCHEMA, WORKLOADS, writeEvidence } from "./workloads.ts";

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
  const stopwatch = `export const apply = (ctx) => void ctx.on("tools/execute", async (call, next) => {
    const started = performance.now(), result = await next();
    const failed = result.isError || /"status":"(?!ok)/.test(JSON.stringify(result.value));
    console.error(call.name, "took", failed ? "forever" : performance.now() - started);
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
    const ms = Number((await until(() => new RegExp(`${tool} took (\\S+)\n`).exec(web.output.stderr)))[1]);
    expectSuccess(Number.isNaN(ms) && tool);
    return ms;
  };
}

/** By the times that OpenCode records for the call, which are whole milliseconds. */
async function inOpenCode(box, _runtime, model) {
  const host = opencode(box, model);
  IDS.forEach((id) => host.dropIn(id));
  const server = await host.serve();
  return async ({ tool }, args) => {
    const chat = await server.open({ title: "Benchmark" });
    if (args.schema) await chat.command("json-schema", JSON.stringify(SCHEMA));
    model.script.splice(0, Infinity, callTool(tool, { ...args, schema: undefined }));
    await chat.say("Go");
    const { state } = (await chat.messages()).flatMap(({ parts }) => parts).find((part) => part.tool === tool);
    expectSuccess(state.error ?? /"status":"(?!ok).*/.exec(state.output));
    return state.time.end - state.time.start;
  };
}

export async function benchInterfaces(runtimes) {
  const [jev, model] = [await jevServer(), await modelServer([], { big: "Profile it first. ".repeat(40) })];
  const [node, deno] = Object.values(runtimes);
  const columns = {
    "DSH": [inDsh],
    "OpenCode": [inOpenCode],
    "MCP": [overMcp, node],
    "MCP, Deno": [overMcp, deno],
    "Service": [asService, node],
    "Command": [onCommandLine, node],
    "Command, Deno": [onCommandLine, deno],
  };
  const [callers, boxes] = [{}, []];
  for (const [name, [start, runtime]] of Object.entries(columns)) {
    const box = sandbox(jevEnv(jev));
    box.settings("advisor", advisorSettings(model));
    callers[name] = await start(box, runtime, model);
    boxes.push(box);
  }
  const rows = [];
  for (const workload of [...WORKLOADS, ...READINGS]) {
    for (const scale of workload.scales) {
      if (workload.size) boxes.forEach((box) => writeEvidence(box, scale));
      const args = workload.args(scale);
      const contenders = Object.entries(callers).map(([name, call]) => [name, () => call(workload, args)]);
      const times = Object.values(await medians(Object.fromEntries(contenders), 9, 3));
      rows.push([
        workload.label ?? `\`${workload.tool}\``,
        workload.size?.(scale) ?? JSON.stringify(args).length,
        times,
      ]);
    }
  }
  rows.push(...await commandRows([node, deno], jev, model));
  printTable(
    "Milliseconds a call, the stand-in's time included",
    ["Tool or command", "Characters", ...Object.keys(columns)],
    rows.map(([label, size, times]) => [
      label,
      `${figure(size / 1000)} K`,
      // A command has only the last columns.
      ...Array(Object.keys(columns).length - times.length).fill(""),
      ...times.map(figure),
    ]),
  );
}
