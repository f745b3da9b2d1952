// The pinned Claude Code in a sandbox, talking to a scripted model.
import { mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { HOSTS } from "./hosts.ts";
import { callTool } from "./model-server.ts";
import { until } from "./sandbox.ts";

const PROGRAM = process.platform === "win32" ? "claude.exe" : "claude";

/** Installed without its scripts, the package has a stub for a command. The program is in the system's own package. */
function pinnedProgram() {
  const { resolve } = createRequire(realpathSync(join(HOSTS, "node_modules/@anthropic-ai/claude-code/package.json")));
  const isMusl = process.platform === "linux" && !process.report.getReport().header.glibcVersionRuntime;
  const name = `@anthropic-ai/claude-code-${process.platform}-${process.arch}${isMusl ? "-musl" : ""}`;
  return join(dirname(resolve(`${name}/package.json`)), PROGRAM);
}

export const toolName = (id, name) => `mcp__plugin_tripod-${id}_tripod-${id}__${name}`;

/** A reply that calls a plugin's tool. */
export const callPlugin = (id, name, args) => callTool(toolName(id, name), args);

/** Call it after whatever else changes the PATH. */
export function claude(box, model) {
  const [home, bin] = [join(box.home, ".claude"), join(box.root, "claude bin")];
  mkdirSync(bin);
  symlinkSync(pinnedProgram(), join(bin, PROGRAM));
  Object.assign(box.env, {
    PATH: [bin, box.env.PATH].join(delimiter),
    TMPDIR: box.root,
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_AUTH_TOKEN: "made-up-token",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    // Whatever those switches miss ends at the stand-in, which opens no tunnel.
    HTTPS_PROXY: model.url,
    NO_PROXY: "127.0.0.1",
  });
  const program = join(bin, PROGRAM);

  async function run(args, options) {
    const result = await box.run(program, args, options);
    if (result.code !== 0) throw new Error(`claude ${args.join(" ")}: ${result.stdout}${result.stderr}`);
    return result;
  }

  return {
    home,
    program,
    run,
    /** One headless turn. Gives the exit code and output. */
    print: (prompt, flags = [], env = {}) => box.run(program, ["-p", prompt, ...flags], { env }),
    session: (flags, options) => session(box.start(program, ["-p", ...STREAMING, ...flags], options), options),
    /** Installs the built files, each with its own command. */
    async install(...files) {
      for (const file of files) {
        const { code, stdout, stderr } = await box.run(process.execPath, [file, "install", "claude"]);
        if (code !== 0) throw new Error(stdout + stderr);
      }
    },
  };
}

const STREAMING = ["--input-format=stream-json", "--output-format=stream-json", "--verbose", "--include-hook-events"];

/** A Claude Code that lives for several turns, as under an editor. `elicit` is the person who answers its forms. */
function session({ child, output }, { elicit } = {}) {
  const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  const events = [];
  createInterface({ input: child.stdout }).on("line", async (line) => {
    const event = JSON.parse(line);
    events.push(event);
    if (event.request?.subtype !== "elicitation") return;
    const response = { subtype: "success", request_id: event.request_id, response: await elicit(event.request) };
    send({ type: "control_response", response });
  });
  return {
    events,
    /** Runs a turn, and returns its events. The last is its result. */
    async say(content) {
      const from = events.length;
      send({ type: "user", message: { role: "user", content } });
      await until(() => events.slice(from).some(({ type }) => type === "result"), `the turn's end ${output.stderr}`);
      return events.slice(from, events.findLastIndex(({ type }) => type === "result") + 1);
    },
  };
}
