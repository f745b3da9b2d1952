// One POST over node:http. Node's own fetch drops an idle connection within seconds and ignores HTTPS_PROXY.

import http from "node:http";
import process from "node:process";
import { getProxyForUrl } from "proxy-from-env";
import { pool } from "./pool.ts";

export interface Post {
  url: URL;
  headers: Record<string, string>;
  body: string;
  signal: AbortSignal;
  /** Use a fresh connection, so that a failure never leaves a doubt that would call for a second try. */
  once?: boolean;
  /** Until this is called, nothing of the request has left the machine. `wasKept` is true of a reused connection. */
  onConnected?(wasKept: boolean): void;
}

const KEEP_ALIVE_MS = 15_000;

/** Resolves with the response's head. Never follows a redirect. */
export async function send(post: Post): Promise<http.IncomingMessage> {
  const { url, signal } = post;
  // Plain HTTP is for local servers; a proxy would carry the key off this machine in clear.
  const proxy = url.protocol === "https:" ? getProxyForUrl(url.href) : "";
  const agent = proxy ? await tunnel(proxy, post) : direct(post);
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    // Explicit, because NODE_TLS_REJECT_UNAUTHORIZED may come from a workspace's `.env`.
    const options = { method: "POST", headers: post.headers, agent, rejectUnauthorized: true };
    const request = moduleFor(url).request(url, options);
    const abort = (): void => {
      // Behind a stalled proxy the request has no socket yet, and would report nothing.
      reject(signal.reason);
      request.destroy();
    };
    let isConnected = false;
    const connected = (): void => {
      isConnected = true;
      post.onConnected?.(request.reusedSocket);
    };
    signal.addEventListener("abort", abort);
    request.on("close", () => signal.removeEventListener("abort", abort));
    request.on("socket", (socket) => {
      if (request.reusedSocket) return connected();
      socket.once(url.protocol === "https:" ? "secureConnect" : "connect", () => {
        // A model may think in silence for longer than a router remembers an idle connection.
        socket.setKeepAlive(true, KEEP_ALIVE_MS);
        connected();
      });
    });
    request.on("error", (error) => reject(proxy && !isConnected ? new ProxyFailure(error) : error));
    request.on("response", (response) => {
      // The proxy agent replays a refused CONNECT as if the service had answered.
      if (proxy && !("encrypted" in response.socket)) {
        reject(new ProxyFailure({ code: `HTTP ${response.statusCode}` }));
        request.destroy();
      } else resolve(response);
    });
    request.end(post.body);
  });
}

export class ProxyFailure extends Error {
  constructor(cause: unknown) {
    super("The request through the proxy failed", { cause });
  }
}

/** Loading TLS takes milliseconds, which a local server's caller need not pay. */
function moduleFor(url: URL): Pick<typeof http, "request" | "Agent"> {
  return url.protocol === "https:" ? process.getBuiltinModule("node:https") : http;
}

function direct({ url, once }: Post): http.Agent {
  const { Agent } = moduleFor(url);
  return once ? new Agent() : pooled(url.protocol, () => new Agent({ keepAlive: true, keepAliveMsecs: KEEP_ALIVE_MS }));
}

async function tunnel(proxy: string, { once }: Post): Promise<http.Agent> {
  if (!/^https?:/.test(proxy) || !URL.canParse(proxy)) throw new ProxyFailure({ code: "not an http(s) proxy URL" });
  const { HttpsProxyAgent } = await import("https-proxy-agent");
  // The timeout frees the socket of a proxy that never answers, and of a tunnel left idle.
  const create = (): http.Agent => new HttpsProxyAgent(proxy, { keepAlive: !once, timeout: 120_000 });
  return once ? create() : pooled(proxy, create);
}

function pooled(route: string, create: () => http.Agent): http.Agent {
  const agent = pool.get(route) ?? create();
  pool.set(route, agent);
  return agent;
}
