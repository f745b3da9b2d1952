// Plays the three plugins inside headless DSH, with scripted models.
import { dsh, row } from "../support/dsh.ts";
import { jevEnv, jevServer } from "../support/jev-server.ts";
import { callTool, modelServer, toolResults } from "../support/model-server.ts";
import { cleanUp, sandbox } from "../support/sandbox.ts";

const SCHEMA = {
  type: "object",
  properties: { cause: { type: "string" }, risk: { enum: ["low", "high"] } },
  required: ["cause", "risk"],
};

/** What each step shows, the tool and its arguments, and what its result must match. */
const STEPS = [
  ["Jev is set up", "jev_status", {}, /"configured":true/],
  [
    "Jev picks from DSH's live catalog",
    "jev_recommend",
    { task: "Find why the checkout test is flaky" },
    /"pick":"flaky-tests"/,
  ],
  ["Jev scores a change", "jev_evaluate", {
    state: "The patch adds a lock around the cart total",
    questions: { fix: { type: "choice", instructions: "What kind of fix?", criteria: ["lock", "retry", "none"] } },
  }, /"choice":"lock"/],
  ["The advisor is asked, with the password masked", "ask_advisor", {
    question: "Is a lock the right fix?",
    evidence: [{ kind: "file", source: "test.log" }],
  }, /"status":"ok".*"masked"/],
  [
    "A final answer that breaks the schema goes back",
    "StructuredOutput",
    { cause: "A race", risk: "tiny" },
    /invalid_output/,
  ],
  ["A valid one ends the turn", "StructuredOutput", { cause: "A race on the cart total", risk: "low" }, /"risk":"low"/],
];

export async function playTour(version) {
  console.log(
    `A tour of Tripod inside DSH ${version}. DSH and the plugins are real; every model is a scripted stand-in.`,
  );
  console.log("Set DEEPSEEK_API_KEY to open DSH's web app with the plugins instead.");
  const box = sandbox(jevEnv(await jevServer()));
  box.write(
    ".dsh/skills/flaky-tests/SKILL.md",
    "---\nname: flaky-tests\ndescription: Find why a test is flaky\n---\nRepeat it.",
  );
  box.write("test.log", "DB_PASSWORD=Xk29vLq8z\ncheckout: expected 30, got 20\n");
  const advice = "Yes, if every writer takes it. Verify with 100 parallel runs.";
  const model = await modelServer(STEPS.map(([, tool, args]) => callTool(tool, args)), { stronger: advice });
  const advisor = { provider: "deepseek-official", model: "stronger", approvalMode: "always" };
  const host = dsh(box, model, [row("jev"), row("structured-output"), row("advisor", advisor)], version);
  const { code, stdout, stderr } = await host.headless("Fix the flaky test", {
    TRIPOD_SCHEMA: box.write("schema.json", SCHEMA),
  });

  const results = code === 0 ? [...toolResults(model.to().at(-1)), stdout.trim()] : [];
  for (const [n, [title, tool, args]] of STEPS.entries()) {
    console.log(
      `\n${n + 1}. ${title}\n   → ${tool} ${JSON.stringify(args)}\n   ← ${results[n]?.replaceAll("\n", "\n     ")}`,
    );
  }
  await cleanUp();
  if (STEPS.every(([, , , expected], n) => expected.test(results[n]))) return 0;
  console.error(`\nThe tour went wrong. DSH said:\n${stderr}`);
  return 1;
}
