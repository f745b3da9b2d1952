// A usual input for each tool, and the same at any multiple of its size.
import { execFileSync } from "node:child_process";

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

export const logText = (scale) =>
  times(40 * scale, (n) => `12:00:${n % 60} worker ${n} finished job batch-${n * 7} in ${n % 90} ms, 队列正常`).join(
    "\n",
  );

export const tickets = (count) => times(count, (n) => `Ticket ${n}: the export fails on topic${n}.`);

export const SCHEMA = {
  type: "object",
  required: ["summary", "findings"],
  additionalProperties: false,
  properties: {
    summary: { type: "string", minLength: 1 },
    findings: { type: "array", uniqueItems: true, items: { $ref: "#/$defs/finding" } },
  },
  $defs: {
    finding: {
      type: "object",
      required: ["file", "line", "severity"],
      properties: {
        file: { type: "string", pattern: "^[\\w/.-]+$" },
        line: { type: "integer", minimum: 1 },
        severity: { enum: ["low", "high"] },
        seen: { anyOf: [{ type: "string", format: "date" }, { type: "null" }] },
      },
    },
  },
};

export const answer = (scale) => ({
  summary: "Review",
  findings: times(50 * scale, (n) => ({ file: `src/file-${n}.ts`, line: n + 1, severity: "low", seen: "2026-05-01" })),
});

export const WORKLOADS = [
  { id: "jev", tool: "jev_status", action: "status", args: () => ({}), scales: [1] },
  { id: "jev", tool: "jev_check_connection", action: "check-connection", args: () => ({}), scales: [1] },
  {
    id: "jev",
    tool: "jev_evaluate",
    action: "evaluate",
    args: (scale) => ({
      state: logText(scale),
      questions: Object.fromEntries(
        times(
          3 * scale,
          (
            n,
          ) => [`q${n}`, {
            type: "choice",
            instructions: "Outcome?",
            criteria: { finished: "It ended", stuck: "It hangs", none: null },
          }],
        ),
      ),
    }),
  },
  {
    id: "jev",
    tool: "jev_recommend",
    action: "recommend",
    args: (scale) => ({
      task: "Sort out topic42",
      candidates: times(
        100 * scale,
        (n) => ({ name: `skill-${n}`, description: `Handles topic${n} and the files that go with it` }),
      ),
    }),
  },
  {
    id: "jev",
    tool: "jev_rank",
    action: "rank",
    args: (scale) => ({ question: "Is it about topic7?", items: tickets(50 * scale), top: 3 }),
  },
  {
    id: "structured-output",
    tool: "StructuredOutput",
    action: "structured-output",
    args: (scale) => ({ output: answer(scale), schema: SCHEMA }),
  },
  {
    id: "advisor",
    tool: "ask_advisor",
    action: "ask-advisor",
    args: (scale) => ({ question: "Why is it slow?", evidence: [{ kind: "text", text: logText(scale) }] }),
  },
].map((workload) => ({ scales: [1, 10], ...workload }));

/** Evidence that the advisor reads itself, from a workspace that `writeEvidence` has filled. */
export const READINGS = ["file", "diff"].map((kind) => ({
  id: "advisor",
  tool: "ask_advisor",
  action: "ask-advisor",
  label: `\`ask_advisor\`, a ${kind}`,
  size: (scale) => logText(scale).length,
  args: () => ({ question: "Why is it slow?", evidence: [{ kind, source: kind === "file" ? "log.txt" : undefined }] }),
  scales: [1, 10],
}));

/** `log.txt`, as an uncommitted change. */
export function writeEvidence(box, scale) {
  const git = (...args) => execFileSync("git", args, { cwd: box.workspace, env: box.env, stdio: "ignore" });
  box.write("log.txt", "");
  git("init");
  git("add", "log.txt");
  git("-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "--allow-empty", "-m", "Start");
  box.write("log.txt", logText(scale));
}

export const advisorSettings = (model) => ({
  baseUrl: model.url,
  model: "big",
  approvalMode: "always",
  maxCalls: 100,
  maxInputBytes: 65_536,
});
