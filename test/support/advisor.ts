// The advisor in process, with a scripted advisor ("big"), reviewer ("small") and person.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import plugin from "../../src/plugins/advisor/index.ts";
import { inProcess } from "./in-process.ts";
import { modelServer } from "./model-server.ts";

export const ADVISOR_KEY = "advisor-stand-in-key";
export const ALLOW = '{"decision":"allow","reason":"Ordinary."}';

/** `answer` is the person's, or a function of the prompt; without it nobody can be asked. */
export async function advisor(
  settings = {},
  { advice = "Advice.", verdict = ALLOW, answer, editor, ...capabilities } = {},
) {
  const model = await modelServer([], { big: advice, small: verdict });
  const prompts = [];
  const approve = async (
    prompt,
  ) => (prompts.push(prompt), await (typeof answer === "function" ? answer(prompt) : answer));
  const running = inProcess(plugin, {
    settings: { baseUrl: model.url, model: "big", reviewerModel: "small", ...settings },
    env: { ADVISOR_API_KEY: ADVISOR_KEY },
    user: answer && { language: "en", approve, editor },
    ...capabilities,
  });
  return {
    ...running,
    model,
    prompts,
    ask: (args, overrides) => running.call("ask_advisor", { question: "Why?", ...args }, overrides),
    /** The texts that reached the advisor over OpenAI's chat protocol. */
    sent: () => model.to("big").map(({ body }) => body.messages[1].content),
    recordText: (id) => readFileSync(join(running.host.dataDir(), "records", `${id}.json`), "utf8"),
  };
}
