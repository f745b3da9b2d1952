import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import * as assert from "uvu/assert";
import { JEV_KEY, jevEnv, jevServer } from "../support/jev-server.ts";
import { mcpClient } from "../support/json-lines.ts";
import { testUnless } from "../support/platform.ts";
import { onCleanup, sandbox } from "../support/sandbox.ts";
import { certificate, hasOpenssl } from "../support/server.ts";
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
