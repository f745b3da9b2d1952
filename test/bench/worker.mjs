// Times single calls inside one process: the built files as iPolloWork services, and what they are compared with.
// Requests and results are JSON-RPC lines.
import { Buffer } from "node:buffer";
import http from "node:http";
import process from "node:process";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const loaded = new Map();
const load = (key, create) => loaded.get(key) ?? loaded.set(key, create()).get(key);
const importFile = (file) => import(pathToFileURL(file).href);

/** Each prepares a call, and returns the function to time. */
const CALLS = {
  async action({ file, action, args, form }) {
    const runtime = {
      authorization: { getCredential: () => form },
      environment: { get: (name) => process.env[name] },
      storage: { dataDir: `${process.env.HOME}/data` },
    };
    const service = await load(file, async () => (await importFile(file)).default(runtime));
    return () => service.actions[action](args, { sessionId: "bench", directory: process.cwd() });
  },
  bare({ args }) {
    const agent = load("agent", () => new http.Agent({ keepAlive: true }));
    const headers = { authorization: `Bearer ${process.env.TYPESAFE_API_KEY}`, "content-type": "application/json" };
    return () =>
      new Promise((resolve, reject) => {
        http.request(
          `${process.env.TYPESAFE_BASE_URL}/v1/systemone`,
          { method: "POST", agent, headers },
          (response) => {
            const chunks = [];
            response.on("data", (chunk) => chunks.push(chunk)).on(
              "end",
              () => resolve(JSON.parse(Buffer.concat(chunks))),
            );
          },
        ).on("error", reject).end(JSON.stringify({ model: "jev-latest", ...args }));
      });
  },
  async sdk({ file, args }) {
    const client = await load(file, async () => new (await importFile(file)).TypeSafeClient());
    return () => client.systemOne(args);
  },
  async redact({ file, text }) {
    const { maskCredentials, maskPersonalData } = await importFile(file);
    return () => maskPersonalData(maskCredentials(text).value);
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const call = await CALLS[method](params);
  globalThis.gc?.();
  const [heap, started] = [process.memoryUsage().heapUsed, performance.now()];
  const value = await call();
  const result = { ms: performance.now() - started, bytes: process.memoryUsage().heapUsed - heap };
  if (value.status && value.status !== "ok") throw new Error(JSON.stringify(value));
  console.log(JSON.stringify({ id, result }));
}
