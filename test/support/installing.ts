// A new user's machine: awkward paths, the real harnesses on the PATH, and stand-ins for every service.
import { chmodSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import * as assert from "uvu/assert";
import { callPlugin, codex } from "./codex.ts";
import { DSH, dsh } from "./dsh.ts";
import { dshCommand } from "./hosts.ts";
import { jevEnv, jevServer } from "./jev-server.ts";
import { callTool, modelServer, toolResults, toolsOffered } from "./model-server.ts";
import { builtFile, sandbox } from "./sandbox.ts";
import { ROOT } from "../../.ci/setup.mjs";

const QUIET_NPM = { npm_config_update_notifier: "false", npm_config_audit: "false", npm_config_fund: "false" };

export async function newMachine(version = DSH) {
  const [jev, model] = [await jevServer(), await modelServer([], { big: "Lock it first." })];
  const box = sandbox({ ...jevEnv(jev), ...QUIET_NPM });
  box.home = box.env.HOME = join(box.root, "用户 o'home");
  mkdirSync(box.home);
  box.settings = (id, values) => box.write(`.tripod/${id}.json`, values, box.home);
  const hosts = { codex: codex(box, model) };
  /** Makes this the machine's DSH, on the same home. */
  function useDsh(version) {
    const command = dshCommand(version).map((word) => `"${word}"`).join(" ");
    chmodSync(box.write("bin/dsh", `#!/bin/sh\nexec ${command} "$@"\n`, box.root), 0o755);
    hosts.dsh = dsh(box, model, undefined, version);
    box.env.PATH = `${join(box.root, "bin")}:${box.env.PATH}`;
    return hosts.dsh;
  }
  useDsh(version);

  /** Runs a command that must succeed, and returns its output. */
  async function succeed(command, args, options) {
    const { code, stdout, stderr } = await box.run(command, args, options);
    assert.is(code, 0, `${command} ${args.join(" ")}\n${stdout}${stderr}`);
    return stdout;
  }

  /** A lone file, as downloaded. With `version`, a later release of it. */
  function lone(id, version) {
    const code = readFileSync(builtFile(id), "utf8");
    const path = box.write(
      `下载 folder/${id}.mjs`,
      version ? code.replace(/version:"[^"]+",schemas:/, `version:"${version}",schemas:`) : code,
      box.root,
    );
    return {
      path,
      run: (args, env) => box.run(process.execPath, [path, ...args], { env }),
      succeed: (...args) => succeed(process.execPath, [path, ...args]),
    };
  }

  const lastResult = () => toolResults(model.to().at(-1)).at(-1);
  return {
    ...hosts,
    box,
    model,
    succeed,
    lone,
    useDsh,
    /** What the model reads when it calls a tool in DSH's headless profile. */
    async callInDsh(tool, args = {}) {
      model.script.push(callTool(tool, args));
      const { code, stderr } = await hosts.dsh.headless("Go");
      assert.is(code, 0, stderr);
      return lastResult();
    },
    async callInCodex(id, tool, args = {}, env = {}) {
      // Codex goes on without a server that takes over a second to start, so ask again until the tool is there.
      async function step(request) {
        if (!toolsOffered(request).some(({ name }) => name === tool)) {
          await sleep(500);
          model.script.unshift(step);
        }
        return callPlugin(id, tool, args);
      }
      model.script.push(step);
      await hosts.codex.exec("Go", env);
      return lastResult();
    },
  };
}

/** The code blocks under one heading of docs/installing.md, so that the page's own commands are what is tested. */
export function documented(heading) {
  const page = readFileSync(join(ROOT, "docs/installing.md"), "utf8");
  const section = page.split(/^#{2,} /m).find((part) => part.startsWith(`${heading}\n`));
  return [...section.matchAll(/^```\w+\n([^]*?)^```/gm)].map(([, code]) => code);
}
