import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import net from "node:net";
import { mock } from "node:test";
import * as assert from "uvu/assert";
import { Backoff } from "../../src/lib/http/backoff.ts";
import { postWithRetries, SUSPECT_AFTER_MS } from "../../src/lib/http/retrying.ts";
import { JEV_KEY, jevEnv, jevServer } from "../support/jev-server.ts";
import { mcpClient } from "../support/json-lines.ts";
import { testUnless } from "../support/platform.ts";
import { builtFile, onCleanup, sandbox, until } from "../support/sandbox.ts";
import { certificate, hasOpenssl, listen, sendJson } from "../support/server.ts";
import { suite } from "../support/suite.ts";

async function proxyServer({ refuses } = {}) {
  const tunnels = [];
  const server = http.createServer().on("connect", (request, client) => {
    tunnels.push(request.url);
    onCleanup(() => client.destroy());
    client.on("error", () => {});
    if (refuses) return client.end("HTTP/1.1 407 Who are you\r\ncontent-length: 0\r\n\r\n");
    const upstream = net.connect(
      Number(request.url.split(":")[1]),
      "127.0.0.1",
      () => client.write("HTTP/1.1 200 OK\r\n\r\n"),
    );
    client.pipe(upstream).on("error", () => {}).pipe(client);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onCleanup(() => server.close());
  return { tunnels, url: `http://me:proxy-password@127.0.0.1:${server.address().port}` };
}

async function overTls(env = {}) {
  const box = sandbox();
  const tls = certificate(box);
  const jev = await jevServer({ tls });
  const client = await mcpClient(box, "jev", { env: { ...jevEnv(jev), NODE_EXTRA_CA_CERTS: tls.path, ...env } });
  return { jev, check: () => client.call("jev_check_connection") };
}

suite("HTTP", (anyTest) => {
  const test = testUnless(anyTest, !hasOpenssl(), "needs openssl on the PATH");

  test("one connection serves every call, and a closed one is replaced", async () => {
    const { jev, check } = await overTls();
    for (let n = 0; n < 3; n++) await check();
    assert.is(jev.connections, 1);
    jev.server.closeAllConnections();
    assert.equal([(await check()).ok, jev.connections], [true, 2]);
  });

  test("HTTPS_PROXY is obeyed, through one tunnel, unless NO_PROXY names the host", async () => {
    const proxy = await proxyServer();
    const { check } = await overTls({ HTTPS_PROXY: proxy.url });
    assert.equal([(await check()).ok, (await check()).ok, proxy.tunnels.length], [true, true, 1]);
    const direct = await overTls({ HTTPS_PROXY: proxy.url, NO_PROXY: "127.0.0.1" });
    assert.equal([(await direct.check()).ok, proxy.tunnels.length], [true, 1]);
  });

  test("a proxy's refusal is named as such, without its password", async () => {
    const { check } = await overTls({ HTTPS_PROXY: (await proxyServer({ refuses: true })).url });
    const { error } = await check();
    assert.match(error, /^Error \(proxy_error\).*407.*HTTPS_PROXY/);
    assert.not.match(error, new RegExp(`proxy-password|${JEV_KEY}`));
  });

  test("an untrusted certificate is refused, whatever the environment says", async () => {
    const { jev, check } = await overTls({ NODE_EXTRA_CA_CERTS: undefined, NODE_TLS_REJECT_UNAUTHORIZED: "0" });
    assert.match((await check()).error, /^Error \(tls_error\).*NODE_EXTRA_CA_CERTS/);
    assert.is(jev.requests.length, 0);
  });
});

const post = ({ url }, more) =>
  postWithRetries({ url: new URL(url), headers: {}, body: "{}", signal: new AbortController().signal }, {
    limit: 2,
    maxBytes: 1000,
    maxWaitMs: () => 10_000,
    ...more,
  });
const status = (code, wait = "0") => (response) => sendJson(response, code, code, { "retry-after-ms": wait });
const reset = (response) => response.socket.resetAndDestroy();
/** Plays the steps in order, then answers 200. */
const playing = (...steps) => listen((_, response) => (steps.shift() ?? status(200))(response));

async function withFakeClock(work) {
  mock.timers.enable({ apis: ["setTimeout"] });
  return await work().finally(() => mock.timers.reset());
}

suite("HTTP retries", (test) => {
  test("one passing failure is retried, and a refusal is not", async () => {
    const resetMidway = (response) => response.write("2", () => response.destroy());
    await Promise.all(
      [...[408, 429, 500, 502, 503, 524].map((code) => status(code)), reset, resetMidway].map(async (step) => {
        const server = await playing(step);
        assert.equal({ body: (await post(server)).body, sent: server.requests.length }, { body: "200", sent: 2 });
      }),
    );
    assert.is((await post(await playing(status(400)))).status, 400);
  });

  test("two retries are all, whatever their causes", async () => {
    const server = await playing(status(200), reset, status(500), status(502));
    await post(server);
    assert.equal({ status: (await post(server)).status, sent: server.requests.length - 1 }, { status: 502, sent: 3 });
  });

  test("kept connections that were dropped in silence cost one wait in all", async () => {
    const dead = new Set();
    const sockets = new Set();
    const server = await listen((_, response) => {
      sockets.add(response.socket);
      if (dead.has(response.socket)) mock.timers.tick(SUSPECT_AFTER_MS);
      else status(200)(response);
    });
    await Promise.all([post(server), post(server), post(server)]);
    for (const socket of sockets) dead.add(socket);
    await withFakeClock(async () => {
      for (let n = 0; n < 3; n++) assert.is((await post(server)).status, 200);
    });
    assert.equal({ dead: dead.size, sent: server.requests.length - 3 }, { dead: 3, sent: 4 });
  });

  test("a service that is only slow keeps its first request", async () => {
    let first;
    const stall = (response) => (first = response, mock.timers.tick(SUSPECT_AFTER_MS));
    const server = await playing(status(200), stall, () => status(201)(first));
    await post(server);
    assert.is((await withFakeClock(() => post(server))).status, 201);
    await until(() => server.requests[2].closed);
  });

  test("a 429 pauses every request that shares the back-off", async () => {
    const backoff = new Backoff();
    const pause = mock.method(backoff, "pause");
    const server = await playing(status(429, "200"));
    const limited = post(server, { backoff });
    await until(() => pause.mock.callCount() > 0);
    await Promise.all([limited, post(server, { backoff })]);
    const [first, ...later] = server.requests;
    assert.equal(later.map(({ at }) => at - first.at >= 195), [true, true]);
  });

  test("only the plugin that retries carries ky", () => {
    const carriers = ["jev", "advisor"].filter((id) => /^ky [\d.]+ \(MIT\)/m.test(readFileSync(builtFile(id), "utf8")));
    assert.equal(carriers, ["jev"]);
  });
});
