// `ask` from spawn to exit, beside @steipete/oracle, with one question and one file.
import { join } from "node:path";
import { DSH_NODE, install, ORACLE } from "../support/hosts.ts";
import { modelServer } from "../support/model-server.ts";
import { builtFile, sandbox } from "../support/sandbox.ts";
import { figure, medians, verdict } from "./measure.ts";
import { timerOf } from "./start-up.ts";

const ROUNDS = 21;
/** Oracle asks OpenRouter about a model only with its key or address, and runs a "pro" model in the background. */
const MODEL = "gpt-5.1";
const QUESTION = "Is this safe to ship to our users?";

export async function benchAsk() {
  const cause = install("Oracle");
  if (cause) throw new Error(`This benchmark needs @steipete/oracle: ${cause}.`);
  const model = await modelServer([], { [MODEL]: "Yes, once the index exists." });
  const baseUrl = `${model.url}/v1`;
  const box = sandbox({ OPENAI_BASE_URL: baseUrl, OPENAI_API_KEY: "stand-in-key", ADVISOR_API_KEY: "stand-in-key" });
  box.write(
    "db.ts",
    "export const find = (id: number) => db.get('select * from users where id = ?', id);\n".repeat(50),
  );
  const running = timerOf(box, [DSH_NODE]);
  box.settings("advisor", { baseUrl, model: MODEL, approvalMode: "always", maxCalls: 100 });
  const { empty, ours, oracle } = await medians({
    empty: running(box.write("empty.mjs", "console.log();")),
    ours: running(builtFile("advisor"), "ask", QUESTION, "--file", "db.ts"),
    oracle: running(
      join(ORACLE, "dist/bin/oracle-cli.js"),
      ...["--engine", "api", "--model", MODEL, "--base-url", baseUrl, "--wait", "--no-background", "--no-notify"],
      ...["--prompt", QUESTION, "--file", "db.ts"],
    ),
  }, ROUNDS);
  const whole = model.to(MODEL).filter(({ text }) => text.includes(QUESTION) && text.includes("from users"));
  if (whole.length !== 2 * (ROUNDS + 1)) throw new Error(`${whole.length} requests arrived, which is not one a run.`);
  const speedUp = (oracle - empty) / (ours - empty);
  return [
    verdict(
      "`ask`, from spawn to exit",
      `${figure(ours - empty)} ms (${figure(speedUp)}×)`,
      `Oracle ${figure(oracle - empty)} ms`,
      "10×",
      speedUp >= 10,
    ),
  ];
}
