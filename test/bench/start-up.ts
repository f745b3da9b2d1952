// What it costs to start: as an MCP server, inside DSH, and for one call or one validation.
import { Buffer } from "node:buffer";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as esbuild from "esbuild";
import { dsh, row } from "../support/dsh.ts";
import { jevEnv, jevServer } from "../support/jev-server.ts";
import { mcpClient } from "../support/json-lines.ts";
import { modelServer } from "../support/model-server.ts";
import { builtFile, IDS, sandbox } from "../support/sandbox.ts";
import { certificate } from "../support/server.ts";
import { HOSTS } from "../support/hosts.ts";
import { figure, median, medians, sample, timed, verdict } from "./measure.ts";
import { answer, SCHEMA } from "./workloads.ts";

const ROUNDS = 41;
const PEER = join(HOSTS, "node_modules/@jkudish/jev-mcp");
const PEER_BIN = join(PEER, Object.values(JSON.parse(readFileSync(join(PEER, "package.json"), "utf8")).bin)[0]);
const PEER_ENV = { TYPESAFE_API_KEY: "unused", TYPESAFE_BASE_URL: "http://127.0.0.1:9" };
const residentMiB = (pid) => Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)])) / 1024;

/** On Deno it uses `node:process`, as every contender does, which loads Deno's Node layer. */
function emptyScript(box, runtimeName, rest = "") {
  const line = runtimeName.startsWith("Deno")
    ? 'import process from "node:process"; process.stdout.write("\\n");'
    : "console.log();";
  return box.write("empty.mjs", line + rest);
}

export async function benchServerStart(runtimeName, runtime) {
  const box = sandbox(PEER_ENV);
  const measuring = (start) => async () => {
    let started;
    const ms = await timed(async () => started = await start());
    const mib = residentMiB(started.child.pid);
    await started.stop("SIGKILL");
    return { ms, mib };
  };
  const server = (...args) =>
    measuring(async () => {
      const client = await mcpClient(box, "", { command: [...runtime, ...args] });
      await client.request("tools/list");
      return client;
    });
  const emptyFile = emptyScript(box, runtimeName, "setInterval(() => {}, 1000);");
  const empty = measuring(async () => {
    const started = box.start(runtime[0], [...runtime.slice(1), emptyFile]);
    await once(started.child.stdout, "data");
    return started;
  });
  const peer = server(PEER_BIN);
  const samples = await sample({
    empty,
    peer,
    ...Object.fromEntries(IDS.map((id) => [id, server(builtFile(id), "mcp")])),
  }, ROUNDS);
  const typical = (name, key) => median(samples[name].map((sample) => sample[key]));
  const above = (name, key) => typical(name, key) - typical("empty", key);
  const rows = (measure, key, unit, target, limit) =>
    IDS.map((id) =>
      verdict(
        `${measure}, ${id}, ${runtimeName}`,
        `${figure(above(id, key))} ${unit}`,
        `peer ${figure(above("peer", key))} ${unit}`,
        target,
        above(id, key) <= limit,
      )
    );
  return [
    ...rows("Start-up", "ms", "ms", "a sixth", above("peer", "ms") / 6),
    ...rows("Idle memory", "mib", "MiB", "8 MiB", 8),
  ];
}

export async function benchDefinitions(runtime) {
  const bytesOf = async (...args) => {
    const client = await mcpClient(sandbox(PEER_ENV), "", { command: [...runtime, ...args] });
    return Buffer.byteLength(JSON.stringify((await client.request("tools/list")).tools));
  };
  const [ours, peer] = [await bytesOf(builtFile("jev"), "mcp"), await bytesOf(PEER_BIN)];
  return [verdict("Jev's tool definitions", `${ours} bytes`, `peer ${peer} bytes`, "3,000 bytes", ours < 3000)];
}

/** From the spawn to the first model request. */
export async function benchDshBoot() {
  const model = await modelServer();
  const booting = (rows) => {
    const host = dsh(sandbox(), model, rows);
    return async () => {
      const started = Date.now();
      await host.headless("Go");
      return model.requests.at(-1).at - started;
    };
  };
  const { alone, loaded } = await medians({ alone: booting([]), loaded: booting(IDS.map((id) => row(id))) }, ROUNDS);
  return [
    verdict(
      "DSH's boot with all three",
      `${loaded} ms (${figure((loaded / alone - 1) * 100)}% more)`,
      `alone ${alone} ms`,
      "5% more",
      loaded <= alone * 1.05,
    ),
  ];
}

/** Makes contenders that time a process to its end. */
export const timerOf = (box, [command, ...flags]) => (...args) => () =>
  timed(async () => {
    const { code, stderr } = await box.run(command, [...flags, ...args]);
    if (code !== 0) throw new Error(stderr);
  });

/** Over TLS too, as the real service is reached. */
export async function benchFirstCall(runtimeName, runtime) {
  const questions = { done: { type: "noul", instructions: "Did it finish?" } };
  const args = JSON.stringify({ state: "The worker finished", questions });
  const sdkFile = pathToFileURL(join(HOSTS, "node_modules/@typesafe-ai/sdk/dist/index.mjs"));
  const script = `import { TypeSafeClient } from "${sdkFile}";
    console.log(JSON.stringify(await new TypeSafeClient().systemOne(${args})));`;
  const rows = [];
  for (const protocol of ["HTTP", "HTTPS"]) {
    const box = sandbox();
    const tls = protocol === "HTTPS" ? certificate(box) : undefined;
    Object.assign(box.env, jevEnv(await jevServer({ tls })), { NODE_EXTRA_CA_CERTS: tls?.path });
    const running = timerOf(box, runtime);
    const { empty, ours, sdk } = await medians({
      empty: running(emptyScript(box, runtimeName)),
      ours: running(builtFile("jev"), "call", "jev_evaluate", args),
      sdk: running(box.write("sdk.mjs", script)),
    }, ROUNDS);
    const share = (ours - empty) / (sdk - empty);
    rows.push(
      verdict(
        `The first call, ${protocol}, ${runtimeName}`,
        `${figure(ours - empty)} ms (${figure(share)}×)`,
        `SDK ${figure(sdk - empty)} ms`,
        "half",
        share <= 0.5,
      ),
    );
  }
  return rows;
}

/** ajv is bundled and minified too, so that neither side pays for finding modules. */
export async function benchValidation(runtimeName, runtime) {
  const box = sandbox();
  const files = [box.write("schema.json", SCHEMA), box.write("value.json", answer(1))];
  const contents =
    `import Ajv from "ajv/dist/2020.js"; import addFormats from "ajv-formats"; import { readFileSync } from "node:fs";
    const [schema, value] = process.argv.slice(2).map((path) => JSON.parse(readFileSync(path, "utf8")));
    console.log(addFormats(new Ajv()).compile(schema)(value) ? "Valid." : process.exit(1));`;
  const outfile = join(box.root, "ajv.mjs");
  const stdin = { contents, resolveDir: join(HOSTS, "node_modules/.pnpm/node_modules") };
  await esbuild.build({ stdin, outfile, bundle: true, minify: true, platform: "node", format: "esm" });
  const running = timerOf(box, runtime);
  const { empty, ours, ajv } = await medians({
    empty: running(emptyScript(box, runtimeName)),
    ours: running(builtFile("structured-output"), "check", ...files),
    ajv: running(outfile, ...files),
  }, ROUNDS);
  const speedUp = (ajv - empty) / (ours - empty);
  return [
    verdict(
      `Schema and one answer, ${runtimeName}`,
      `${figure(ours - empty)} ms (${figure(speedUp)}×)`,
      `ajv ${figure(ajv - empty)} ms`,
      "2.5×",
      speedUp >= 2.5,
    ),
  ];
}
