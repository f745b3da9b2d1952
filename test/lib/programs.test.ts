// How the built files start other programs: for real on this system, and as recorded under a pretended Windows.
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import * as assert from "uvu/assert";
import { jevEnv, jevServer } from "../support/jev-server.ts";
import { mcpClient } from "../support/json-lines.ts";
import { IS_WINDOWS, preloading, testUnless } from "../support/platform.ts";
import { installProgram } from "../support/programs.ts";
import { sandbox } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

const appending = (log, value) =>
  `require("node:fs").appendFileSync(${JSON.stringify(log)}, JSON.stringify(${value}) + "\\n");`;
const linesOf = (log) => readFileSync(log, "utf8").trim().split("\n").map((line) => JSON.parse(line));

/** A machine whose `codex` runs `script`, and whose workspace has a `codex` and a `node` that leave a mark. */
function machine(script, variables) {
  const box = sandbox(variables);
  const [bin, log, mark] = ["程序 (x86)", "log", "mark"].map((name) => join(box.root, name));
  installProgram(box, bin, "codex", `${appending(log, "process.argv.slice(2)")}\n${script}`);
  for (const name of ["codex", "node"]) {
    chmodSync(box.write(name, `#!/bin/sh\n: > "${mark}"\n`), 0o755);
    box.write(`${name}.cmd`, `@echo ran> "${mark}"\r\n`);
  }
  box.env.PATH = ["", ".", bin, box.env.PATH].join(delimiter);
  return { box, calls: () => linesOf(log), ranFromWorkspace: () => existsSync(mark) };
}

suite("starting a program", (test) => {
  test("install runs none from the working directory, keeps a path as text and prints no warning", async () => {
    const { box, calls, ranFromWorkspace } = machine("");
    const home = join(box.root, "用户 o'a & b ^ $HOME %OS% !OS! (1)");
    const { code, stderr } = await box.cli("jev", ["install", "codex"], { env: { CODEX_HOME: home } });
    assert.equal({ code, stderr, ran: ranFromWorkspace() }, { code: 0, stderr: "", ran: false });
    assert.equal(calls()[1], ["plugin", "marketplace", "add", join(home, "tripod", "jev")]);
  });

  test("nor does jev_recommend, when it asks Codex for its skills", async () => {
    const { box, calls, ranFromWorkspace } = machine("", jevEnv(await jevServer()));
    const client = await mcpClient(box, "jev");
    const meta = { threadId: "t", "codex/sandbox-state-meta": { sandboxCwd: pathToFileURL(box.workspace).href } };
    assert.match(
      (await client.call("jev_recommend", { task: "x", kinds: ["skill"] }, meta)).error,
      "tools could not be listed",
    );
    assert.equal({ calls: calls(), ran: ranFromWorkspace() }, { calls: [["app-server"]], ran: false });
  });

  test("a folder that Codex cannot replace comes with the next step", async () => {
    const refusal = "Error: failed to back up plugin cache entry: Access is denied. (os error 5)";
    const { box } = machine(`if (process.argv[3] === "add") console.error("${refusal}"), process.exitCode = 1;`);
    assert.match((await box.cli("jev", ["install", "codex"])).stderr, /os error 5\)\nA running codex.*Quit it/);
  });

  testUnless(test, IS_WINDOWS, "it pretends to be on Windows")(
    "on Windows a batch file goes to the system's cmd.exe by its whole path, and a program goes to no shell",
    async () => {
      const box = sandbox();
      const [bin, log] = [join(box.root, "my bin"), join(box.root, "log")];
      for (const name of ["codex", "codex.cmd", "node.exe"]) chmodSync(box.write(name, "", bin), 0o755);
      const recording = `Object.defineProperty(process, "platform", { value: "win32" });
        require("node:child_process").spawnSync = (file, args, { shell, windowsVerbatimArguments: verbatim, env }) => {
          ${appending(log, "{ file, args, shell, verbatim, guard: env.NoDefaultCurrentDirectoryInExePath }")}
          return { status: 0, stdout: "", stderr: "" };
        };`;
      const env = { ...preloading(box, recording), PATH: `"${bin}"`, SystemRoot: "/windows" };
      await box.cli("jev", ["install", "codex"], { env: { ...env, CODEX_HOME: join(box.root, '%OS% & \\"a') } });
      const [, node, add] = linesOf(log);
      assert.equal(node, { file: join(bin, "node.exe"), args: ["--version"], guard: "1" });
      const folder = `${box.root}/%%cd:~,%OS%%cd:~,% & \\\\""a/tripod/jev`;
      assert.equal(add, {
        file: "/windows/System32/cmd.exe",
        args: ["/d", "/e:on", "/v:off", "/s", "/c", `""${bin}/codex.cmd" plugin marketplace add "${folder}""`],
        verbatim: true,
        guard: "1",
      });
      const { stderr } = await box.cli("jev", ["install", "codex"], { env: { ...env, CODEX_HOME: `${bin}\nb` } });
      assert.match(stderr, "cannot be given a line break");
    },
  );
});
