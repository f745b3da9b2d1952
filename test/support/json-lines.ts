// JSON-RPC over a child's stdio, for MCP servers and Codex's app-server.
import process from "node:process";
import { createInterface } from "node:readline";
import { builtFile } from "./sandbox.ts";

/** `onRequest` answers the peer's own requests. */
export function rpcClient(started, onRequest = () => new Promise(() => {})) {
  const waiting = new Map();
  const received = [];
  let nextId = 1;
  const write = (line) => started.child.stdin.write(`${line}\n`);
  const send = (message) => write(JSON.stringify({ jsonrpc: "2.0", ...message }));
  createInterface({ input: started.child.stdout }).on("line", async (line) => {
    const message = JSON.parse(line);
    if (!message.method && waiting.has(message.id)) {
      waiting.get(message.id)(message);
      return waiting.delete(message.id);
    }
    received.push(message);
    if (message.method && "id" in message) send({ id: message.id, result: await onRequest(message) });
  });
  started.exited.then(({ stderr }) => waiting.forEach((settle) => settle({ error: { message: `Exited: ${stderr}` } })));
  return {
    ...started,
    write,
    send,
    /** Everything but the responses to `request`. */
    received,
    request(method, params, id = nextId++) {
      send({ id, method, params });
      return new Promise((resolve, reject) =>
        waiting.set(
          id,
          ({ result, error }) => error ? reject(Object.assign(new Error(error.message), error)) : resolve(result),
        )
      );
    },
  };
}

/** Starts a built plugin's MCP server. With `elicit`, the client offers forms and answers them with it. */
export async function mcpClient(
  box,
  id,
  { elicit, command = [process.execPath, builtFile(id), "mcp"], ...options } = {},
) {
  const client = rpcClient(
    box.start(command[0], command.slice(1), { ...options, quiet: true }),
    elicit && (({ params }) => elicit(params)),
  );
  const capabilities = elicit ? { elicitation: {} } : {};
  const hello = await client.request("initialize", {
    protocolVersion: "2025-06-18",
    capabilities,
    clientInfo: { name: "test", version: "1" },
  });
  client.send({ method: "notifications/initialized" });
  /** The parsed result, or `{error}` with the failure's text. */
  async function call(name, args, _meta, id) {
    const { content: [{ text }], isError } = await client.request("tools/call", { name, arguments: args, _meta }, id);
    return isError ? { error: text } : JSON.parse(text);
  }
  return { ...client, hello, call };
}
