// Real OpenCode in a sandbox, through `run` or its server, talking to a scripted model.
import { mkdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import process from "node:process";
import { HOSTS } from "./hosts.ts";
import { builtFile, until } from "./sandbox.ts";

/** The pinned binary. Its package's own script, which would link it, is not run. */
function binary() {
  const isWindows = process.platform === "win32";
  const name = `opencode-${isWindows ? "windows" : process.platform}-${process.arch}`;
  const { resolve } = createRequire(realpathSync(join(HOSTS, "node_modules/opencode-ai/package.json")));
  const manifest = resolve(`${name}${process.arch === "x64" ? "-baseline" : ""}/package.json`);
  return join(manifest, "../bin", isWindows ? "opencode.exe" : "opencode");
}

/** `model` also answers as `small`, for titles, and as `big`. `more` goes into the user's configuration. */
export function opencode(box, model, more = {}) {
  const [home, bin] = [join(box.home, ".config/opencode"), join(box.root, "opencode bin")];
  mkdirSync(bin);
  symlinkSync(binary(), join(bin, "opencode"));
  box.env.PATH = [bin, box.env.PATH].join(delimiter);
  for (const name of ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"]) {
    box.env[`OPENCODE_DISABLE_${name}`] = "1";
  }
  // It has no switch for some downloads, such as ripgrep's. The stand-in refuses to tunnel them.
  box.env.HTTPS_PROXY = model.url;
  const mock = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL: `${model.url}/v1`, apiKey: "opencodes-own-key" },
    models: { main: {}, other: {}, small: {}, big: {} },
  };
  const $schema = "https://opencode.ai/config.json";
  const config = { $schema, model: "mock/main", small_model: "mock/small", ...more };
  const provider = { mock, ...more.provider };
  box.write("opencode.json", { ...config, provider, enabled_providers: Object.keys(provider) }, home);
  // Or it would fetch this package.
  mkdirSync(join(home, "node_modules"));
  box.write("package-lock.json", { packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } }, home);

  return {
    home,
    dropIn: (id, file = builtFile(id)) => box.write(`plugins/${id}.js`, readFileSync(file), home),
    run: (args, env) => box.run("opencode", ["run", ...args], { env }),
    serve: (env) => serve(box, env),
  };
}

async function serve(box, env) {
  const { output } = box.start("opencode", ["serve", "--hostname", "127.0.0.1", "--port", "0"], { env });
  const [url] = await until(() => /http:\/\/127\.0\.0\.1:\d+/.exec(output.stdout), "OpenCode's server", 80_000);
  async function request(method, path, body) {
    const headers = { "content-type": "application/json" };
    const response = await fetch(url + path, { method, headers, body: body && JSON.stringify(body) });
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
    return await response.json();
  }
  function conversation({ id }) {
    const at = `/session/${id}`;
    const messages = () => request("GET", `${at}/message`);
    return {
      id,
      messages,
      /** Each gives the turn's last message. */
      say: (text, more) => request("POST", `${at}/message`, { parts: [{ type: "text", text }], ...more }),
      command: (command, text) => request("POST", `${at}/command`, { command, arguments: text }),
      abort: () => request("POST", `${at}/abort`),
      fork: async () => conversation(await request("POST", `${at}/fork`, {})),
      /** All the text that a person sees. */
      shown: async () =>
        (await messages()).flatMap(({ parts }) => parts).filter(({ type, synthetic }) => type === "text" && !synthetic)
          .map(({ text }) => text).join("\n"),
    };
  }
  return { request, output, open: async (body = {}) => conversation(await request("POST", "/session", body)) };
}
