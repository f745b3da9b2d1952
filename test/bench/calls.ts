// What a call costs: over a slow link, next to a bare request, and at ten times the size.
import { once } from "node:events";
import net from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as esbuild from "esbuild";
import { jevEnv, jevServer } from "../support/jev-server.ts";
import { modelServer } from "../support/model-server.ts";
import { builtFile, onCleanup, sandbox } from "../support/sandbox.ts";
import { certificate } from "../support/server.ts";
import { HOSTS } from "../support/hosts.ts";
import { ROOT } from "../../.ci/setup.mjs";
import { startWorker } from "./interfaces.ts";
import { figure, median, medians, sample, verdict } from "./measure.ts";
import { advisorSettings, answer, logText, SCHEMA, WORKLOADS } from "./workloads.ts";

const ROUND_TRIP_MS = 100;
const evaluation = {
  file: builtFile("jev"),
  action: "evaluate",
  args: WORKLOADS.find(({ tool }) => tool === "jev_evaluate").args(1),
};

/** Delays each direction by half the round trip, and a new connection by one more, as TCP's handshake would. */
export async function slowLink(target) {
  const server = net.createServer({ noDelay: true }, (client) => {
    const upstream = net.connect({ port: Number(new URL(target.url).port), host: "127.0.0.1", noDelay: true });
    const opened = sleep(ROUND_TRIP_MS);
    for (const [from, to] of [[client, upstream], [upstream, client]]) {
      const later = (action) => opened.then(() => setTimeout(action, ROUND_TRIP_MS / 2));
      from.on("data", (chunk) => later(() => to.write(chunk))).on("close", () => later(() => to.destroy())).on(
        "error",
        () => {},
      );
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onCleanup(() => server.close());
  return { url: `https://127.0.0.1:${server.address().port}` };
}

export async function benchSlowLink(runtimeName, runtime) {
  const box = sandbox();
  const tls = certificate(box);
  Object.assign(box.env, jevEnv(await slowLink(await jevServer({ tls }))), { NODE_EXTRA_CA_CERTS: tls.path });
  async function after(pauses, method, params) {
    const worker = startWorker(box, runtime);
    await worker.request(method, params);
    const times = [];
    for (const seconds of pauses) times.push((await sleep(seconds * 1000), await worker.request(method, params)).ms);
    return median(times);
  }
  const file = join(HOSTS, "node_modules/@typesafe-ai/sdk/dist/index.mjs");
  // Under 1 KiB, from which the SDK would compress with zstd.
  const short = { ...evaluation, args: { ...evaluation.args, state: "The worker finished" } };
  const pauses = Array(5).fill(10);
  const [ours, sdk, idle] = await Promise.all([
    after(pauses, "action", short),
    after(pauses, "sdk", { ...short, file }),
    after([61], "action", short),
  ]);
  return [
    verdict(
      `Jev calls 10 s apart, ${runtimeName}`,
      `${figure(ours)} ms (${figure(sdk / ours)}×)`,
      `SDK ${figure(sdk)} ms`,
      "2×",
      sdk >= 2 * ours,
    ),
    verdict(
      `A Jev call after 61 s idle, ${runtimeName}`,
      `${figure(idle)} ms`,
      "",
      "one round trip",
      idle < 2 * ROUND_TRIP_MS,
    ),
  ];
}

export async function benchWarmCall(runtimeName, runtime) {
  const worker = startWorker(sandbox(jevEnv(await jevServer())), runtime);
  const calling = (method) => async () => (await worker.request(method, evaluation)).ms;
  const { ours, bare } = await medians({ ours: calling("action"), bare: calling("bare") }, 501, 200);
  return [
    verdict(
      `A warm \`jev_evaluate\`, ${runtimeName}`,
      `${figure(ours)} ms`,
      `bare ${figure(bare)} ms`,
      "1 ms more",
      ours - bare <= 1,
    ),
  ];
}

/** The schema asks for `uniqueItems`, a pattern and a format in every item. */
export async function benchLargeAnswers(runtime) {
  const worker = startWorker(sandbox(), runtime);
  const checking = (scale) => {
    const params = {
      file: builtFile("structured-output"),
      action: "structured-output",
      args: { output: answer(scale), schema: SCHEMA },
    };
    return async () => (await worker.request("action", params)).ms;
  };
  const { objects, small, large } = await medians({
    objects: checking(200),
    small: checking(260),
    large: checking(2600),
  }, 5);
  return [
    verdict("An answer of 10,000 unique objects", `${figure(objects)} ms`, "", "150 ms", objects < 150),
    verdict(
      "An answer of 10 MB",
      `${figure(large)} ms (${figure(large / small)}×)`,
      `1 MB ${figure(small)} ms`,
      "12×",
      large <= 12 * small,
    ),
  ];
}

/** The young generation is so large that nothing is collected during a call, so the heap's growth is all it allocated. */
export async function benchScaling([node]) {
  const [box, model] = [sandbox(jevEnv(await jevServer())), await modelServer([], { big: "Advice." })];
  const worker = startWorker(box, [node, "--expose-gc", "--min-semi-space-size=256", "--max-semi-space-size=256"]);
  const redactor = join(box.root, "redact.mjs");
  await esbuild.build({
    entryPoints: [join(ROOT, "src/lib/redact/index.ts")],
    outfile: redactor,
    bundle: true,
    platform: "node",
    format: "esm",
  });
  const subjects = WORKLOADS.filter(({ scales }) => scales.length > 1).map(({ id, tool, action, args }) => [
    `\`${tool}\``,
    (scale) =>
      worker.request("action", {
        file: builtFile(id),
        action,
        args: args(scale),
        form: id === "advisor" ? advisorSettings(model) : null,
      }),
  ]);
  const withSecrets = (scale) => logText(30 * scale).replaceAll("batch-7", "password=Xk29vLq8z to li.wei83@163.com ");
  subjects.push(["the redactor", (scale) => worker.request("redact", { file: redactor, text: withSecrets(scale) })]);

  const rows = [];
  for (const [name, call] of subjects) {
    const { usual, large } = await sample({ usual: () => call(1), large: () => call(10) }, 21, 10);
    const [time, memory] = ["ms", "bytes"].map((key) =>
      median(large.map((one) => one[key])) / median(usual.map((one) => one[key]))
    );
    rows.push(
      verdict(
        `Ten times the input, ${name}`,
        `${figure(time)}× time, ${figure(memory)}× memory`,
        "",
        "12×",
        Math.max(time, memory) <= 12,
      ),
    );
  }
  return rows;
}
