// A usual input for each tool, and the same at any multiple of its size.

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

export const logText = (scale) =>
  times(40 * scale, (n) => `12:00:${n % 60} worker ${n} finished job batch-${n * 7} in ${n % 90} ms, 队列正常`).join(
    "\n",
  );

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

export const advisorSettings = (model) => ({
  baseUrl: model.url,
  model: "big",
  approvalMode: "always",
  maxCalls: 100,
  maxInputBytes: 65_536,
});
