// The built files past each stated limit and on bad storage, under a cap on memory and time.
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";
import * as assert from "uvu/assert";
import { jevEnv, jevServer } from "./support/jev-server.ts";
import { modelServer } from "./support/model-server.ts";
import { IS_WINDOWS, testUnless } from "./support/platform.ts";
import { builtFile, sandbox } from "./support/sandbox.ts";
import { suite } from "./support/suite.ts";

const nested = (depth, open, close, core = "") => open.repeat(depth) + core + close.repeat(depth);
const noul = { type: "noul", instructions: "Yes?" };
const anyObject = { type: "object" };

const PAST_A_LIMIT = [
  ["a call over 32 MiB", "jev", "jev_evaluate", () => "x".repeat(34e6), "input_too_large"],
  [
    "a state over 256 KiB",
    "jev",
    "jev_evaluate",
    () => ({ state: "word ".repeat(2e6), questions: { noul } }),
    "request_too_large",
  ],
  ["50,000 questions", "jev", "jev_evaluate", () => ({ state: "x", questions: Array(5e4).fill(noul) }), "1 to 64"],
  [
    "100,000 candidates",
    "jev",
    "jev_recommend",
    () => ({ task: "x", candidates: Array(1e5).fill({ name: "a" }) }),
    "<=5000",
  ],
  [
    "a million faulty candidates",
    "jev",
    "jev_recommend",
    () => ({ task: "x", candidates: Array(1e6).fill(1) }),
    "and 4921 more",
  ],
  ["a task over 8,000 characters", "jev", "jev_recommend", () => ({ task: "x".repeat(1e6) }), "<=8000"],
  [
    "a schema over a million characters",
    "structured-output",
    "StructuredOutput",
    () => ({ output: {}, schema: { title: "x".repeat(2e6) } }),
    "schema_too_large",
  ],
  [
    "a schema 20,000 deep",
    "structured-output",
    "StructuredOutput",
    () => `{"output":{},"schema":${nested(2e4, '{"not":', "}", "{}")}}`,
    "schema_too_large",
  ],
  [
    "an answer 20,000 deep",
    "structured-output",
    "StructuredOutput",
    () => `{"schema":{"type":"object"},"output":{"a":${nested(2e4, "[", "]")}}}`,
    "128 levels",
  ],
  [
    "an answer over 16 million characters",
    "structured-output",
    "StructuredOutput",
    () => ({ schema: anyObject, output: { a: "x".repeat(17e6) } }),
    "16000000 characters",
  ],
  [
    "a question over maxInputBytes",
    "advisor",
    "ask_advisor",
    () => ({ question: "why ".repeat(3e6) }),
    "context_too_large",
  ],
  [
    "a file of ten million lines",
    "advisor",
    "ask_advisor",
    (box) => ({ question: "Why?", evidence: [{ kind: "file", source: box.write("a", "\n".repeat(1e7)) }] }),
    "context_too_large",
  ],
  [
    "a file over 16 MiB",
    "advisor",
    "ask_advisor",
    (box) => ({ question: "Why?", evidence: [{ kind: "file", source: box.write("a", "x".repeat(2e7)) }] }),
    "larger than",
  ],
];

async function start() {
  const [jev, model] = [await jevServer(), await modelServer()];
  const box = sandbox(jevEnv(jev));
  const settings = box.settings("advisor", { baseUrl: model.url, model: "big", approvalMode: "always" });
  return { box, settings, sent: () => [...jev.requests, ...model.requests] };
}

suite("past a limit", (test) => {
  for (const [name, id, tool, make, cause] of PAST_A_LIMIT) {
    test(`${name} is refused`, async () => {
      const { box, sent } = await start();
      const args = make(box);
      const input = typeof args === "string" ? args : JSON.stringify(args);
      const { code, stderr } = await box.run(process.execPath, [
        "--max-old-space-size=128",
        builtFile(id),
        "call",
        tool,
      ], { input, timeout: 15_000 });
      assert.match(stderr, cause);
      assert.equal([code, stderr.length < 4000, sent()], [1, true, []]);
    });
  }
});

const BAD_STORAGE = {
  // A file size limit of nothing fails each write as a full disk does.
  full: (box) => (args) =>
    box.run("sh", ["-c", 'ulimit -f 0; exec "$@"', "sh", process.execPath, builtFile("advisor"), ...args]),
  "read-only"(box) {
    const file = box.write("advisor.mjs", readFileSync(builtFile("advisor")), box.root);
    // Root may write anywhere, so the process gives that up.
    const asNobody = box.write("nobody.cjs", "if (process.getuid() === 0) process.setuid(65534);", box.root);
    for (const folder of [dirname(box.root), box.root]) chmodSync(folder, 0o755);
    return async (args) => {
      chmodSync(join(box.home, ".tripod"), 0o555);
      return await box.run(process.execPath, ["-r", asNobody, file, ...args]).finally(() =>
        chmodSync(join(box.home, ".tripod"), 0o755)
      );
    };
  },
};

suite("bad storage", (test) => {
  for (const [name, prepare] of Object.entries(BAD_STORAGE)) {
    testUnless(test, IS_WINDOWS, "needs ulimit and POSIX modes")(
      `a ${name} home is reported; nothing is sent, lost or left behind`,
      async () => {
        const { box, settings, sent } = await start();
        const [before, run] = [readFileSync(settings, "utf8"), prepare(box)];
        assert.match(
          (await run(["config", "set", "maxCalls", "2"])).stderr,
          /^Error \(storage_unavailable\).*was not changed/,
        );
        assert.is(
          JSON.parse((await run(["call", "ask_advisor", '{"question":"Why?"}'])).stdout).status,
          "storage_unavailable",
        );
        const files = readdirSync(dirname(settings), { recursive: true }).filter((path) => path.includes("."));
        assert.equal([readFileSync(settings, "utf8"), files, sent()], [before, ["advisor.json"], []]);
      },
    );
  }
});
