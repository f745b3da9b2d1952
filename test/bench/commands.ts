// The commands that are no tool, from spawn to exit on each runtime. Each row is a label, a size and the times.
import { claude } from "../support/claude.ts";
import { codex } from "../support/codex.ts";
import { dsh } from "../support/dsh.ts";
import { dshCommand } from "../support/hosts.ts";
import { jevEnv } from "../support/jev-server.ts";
import { modelServer } from "../support/model-server.ts";
import { opencode } from "../support/opencode.ts";
import { builtFile, sandbox } from "../support/sandbox.ts";
import { medians } from "./measure.ts";
import { timerOf } from "./start-up.ts";
import { advisorSettings, answer, logText, SCHEMA, tickets } from "./workloads.ts";

const RUBRIC = { urgent: { type: "noul", instructions: "Is it urgent?" } };

/** Each gives its input's text, and the arguments that name it. */
const COMMANDS = {
  judge(box, scale) {
    const texts = tickets(20 * scale);
    const files = texts.map((text, n) => box.write(`tickets/${n}.txt`, text));
    return [texts.join(""), builtFile("jev"), "judge", box.write("rubric.json", RUBRIC), ...files];
  },
  check(box, scale) {
    const text = JSON.stringify(answer(scale));
    return [text, builtFile("structured-output"), "check", box.write("schema.json", SCHEMA), box.write("v.json", text)];
  },
  ask: (
    box,
    scale,
  ) => [logText(scale), builtFile("advisor"), "ask", "Why?", "--file", box.write("log", logText(scale))],
};

/** Each sets a harness up, and gives its command for one task. */
const HARNESSES = {
  "DSH": (box, model) => (dsh(box, model, []), [...dshCommand("0.2"), "--profile", "headless", "Go"]),
  "Codex": (box, model) => (codex(box, model), ["codex", "exec", "--skip-git-repo-check", "Go"]),
  "Claude Code": (box, model) => (claude(box, model), ["claude", "-p", "Go"]),
  "OpenCode": (box, model) => (opencode(box, model), ["opencode", "run", "--title", "Benchmark", "Go"]),
};

export async function commandRows(runtimes, jev, advisor) {
  const onEach = (box, args) => Object.fromEntries(runtimes.map((runtime, n) => [n, timerOf(box, runtime)(...args)]));
  const rows = [];
  for (const [name, prepare] of Object.entries(COMMANDS)) {
    for (const scale of [1, 10]) {
      const box = sandbox(jevEnv(jev));
      box.settings("advisor", advisorSettings(advisor));
      const [text, ...args] = prepare(box, scale);
      rows.push([`\`${name}\``, text.length, Object.values(await medians(onEach(box, args), 9))]);
    }
  }
  const reply = JSON.stringify(answer(1));
  for (const [name, prepare] of Object.entries(HARNESSES)) {
    const box = sandbox();
    const command = prepare(box, await modelServer(Array(100).fill(reply)));
    const args = [builtFile("structured-output"), "run", box.write("schema.json", SCHEMA), "--", ...command];
    const { alone, ...held } = await medians({ alone: timerOf(box, command)(), ...onEach(box, args) }, 5);
    rows.push([`\`run\`, above ${name} alone`, reply.length, Object.values(held).map((ms) => ms - alone)]);
  }
  return rows;
}
