// A loopback HTTP or HTTPS server that records what it is sent.
import { Buffer } from "node:buffer";
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { join } from "node:path";
import { tryParse } from "../../src/lib/json.ts";
import { onCleanup } from "./sandbox.ts";

/** `handle(request, response)` gets `{url, headers, text, body, closed}`. `tls` comes from `certificate`. */
export async function listen(handle, tls) {
  const requests = [];
  const server = (tls ? https : http).createServer({ ...tls }, async (incoming, response) => {
    const text = Buffer.concat(await incoming.toArray().catch(() => [])).toString();
    const request = {
      url: incoming.url,
      headers: incoming.headers,
      text,
      body: tryParse(text),
      at: Date.now(),
      closed: false,
    };
    response.on("close", () => request.closed = true);
    requests.push(request);
    await handle(request, response);
  });
  // Like the services, it leaves closing an idle connection to the client.
  server.keepAliveTimeout = 0;
  const stand = { requests, server, connections: 0, url: "" };
  server.on("connection", () => stand.connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  stand.url = `${tls ? "https" : "http"}://127.0.0.1:${server.address().port}`;
  onCleanup(() => {
    server.close();
    server.closeAllConnections();
  });
  return stand;
}

/** An address at which a server has just stopped listening. */
export async function closedUrl() {
  const { server, url } = await listen();
  await once(server.close(), "close");
  return url;
}

export function sendJson(response, status, body, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

export const hasOpenssl = () => spawnSync("openssl", ["version"]).status === 0;

/** A self-signed certificate for 127.0.0.1. Trust it through `path`, in NODE_EXTRA_CA_CERTS. */
export function certificate(box) {
  const [key, path] = [join(box.root, "key.pem"), join(box.root, "cert.pem")];
  const subject = [
    "-subj",
    "/CN=localhost",
    "-addext",
    "subjectAltName=IP:127.0.0.1",
    "-addext",
    "basicConstraints=CA:FALSE",
  ];
  const request = ["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-days", "2"];
  // macOS's LibreSSL would spell the curve out, which TLS refuses.
  const namedCurve = ["-pkeyopt", "ec_param_enc:named_curve"];
  execFileSync("openssl", [...request, ...namedCurve, ...subject, "-keyout", key, "-out", path], { stdio: "ignore" });
  return { key: readFileSync(key), cert: readFileSync(path), path };
}
