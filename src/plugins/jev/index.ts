// Jev picks among tools, skills and agents, and scores output, with TypeSafe AI's decision model.
// Handlers are imported on first use, so that a harness starts without evaluating them.

import * as v from "valibot";
import { definePlugin } from "../../core/plugin.ts";
import { defineTool, type Tool } from "../../core/tool.ts";
import { PROXY_VARIABLES } from "../../lib/http/endpoint.ts";
import { isObject, type Json } from "../../lib/json.ts";
import { KINDS, MAX_CANDIDATES } from "./candidates.ts";
import { QuestionsSchema } from "./questions.ts";
import { findRoute } from "./route.ts";
import { fields, type Settings } from "./settings.ts";
import { skill } from "./skill.ts";

const Candidate = v.object({
  name: v.pipe(v.string(), v.nonEmpty("must not be empty"), v.maxLength(200)),
  description: v.optional(v.string()),
  kind: v.optional(v.picklist(KINDS)),
});

const tools: Tool<Settings>[] = [
  defineTool(fields, {
    name: "jev_recommend",
    title: "Pick with Jev",
    description: "Pick the best of your tools, skills and agents for a task; pick is null if none fits. " +
      "Reads the live catalog where it can, so pass candidates only for what it lacks. Advice, not permission.",
    input: v.strictObject({
      task: v.pipe(v.string(), v.regex(/\S/, "must not be empty"), v.maxLength(8000)),
      kinds: v.optional(v.array(v.picklist(KINDS))),
      candidates: v.optional(v.pipe(v.array(Candidate), v.maxLength(MAX_CANDIDATES))),
    }),
    usesNetwork: true,
    async run(input, call) {
      const { recommend } = await import("./recommend.ts");
      return recommend(input, call, [skill.name, ...tools.map(({ name }) => name)]);
    },
  }),
  defineTool(fields, {
    name: "jev_evaluate",
    title: "Evaluate with Jev",
    description: "Ask the Jev decision model up to 64 independent questions about one state. Returns probabilities.",
    keepsDigits: ["state"],
    input: v.strictObject({
      state: v.pipe(
        v.unknown(),
        v.metadata({ anyOf: [{ type: "string" }, { type: "object" }], description: "What to judge. Send the least." }),
        v.check(
          (state) => typeof state === "string" || isObject(state) || Array.isArray(state),
          "must be text, an object or a list",
        ),
      ),
      questions: QuestionsSchema,
    }),
    usesNetwork: true,
    async run({ state, questions }, call) {
      const { evaluate } = await import("./evaluate.ts");
      return evaluate(state as Json, questions, call);
    },
  }),
  defineTool(fields, {
    name: "jev_status",
    title: "Jev status",
    description: "Show Jev's set-up. Local only.",
    input: v.object({}),
    usesNetwork: false,
    async run(_input, call) {
      const { provider, url, model, key, obstacle } = await findRoute(call);
      return {
        configured: !obstacle,
        provider,
        endpoint: url.href,
        model,
        key: { set: !!key, source: key?.source },
        note: obstacle?.message ?? "Configured does not mean verified: jev_check_connection sends a test request.",
      };
    },
  }),
  defineTool(fields, {
    name: "jev_check_connection",
    title: "Check Jev",
    description: "Send Jev one minimal request to verify the key and endpoint.",
    input: v.object({}),
    usesNetwork: true,
    async run(_input, call) {
      const { checkConnection } = await import("./evaluate.ts");
      return checkConnection(call);
    },
  }),
];

export default definePlugin({
  id: "jev",
  title: { en: "Jev", zh: "Jev 决策" },
  description: {
    en: "Picks among tools, skills and agents, and scores output, with TypeSafe AI's Jev model.",
    zh: "用 TypeSafe AI 的 Jev 模型挑选工具、技能和智能体，并为输出评分。",
  },
  icon: "M12 21v-8L6 7V3M12 13l6-6V3M3 6l3-3 3 3M15 6l3-3 3 3",
  fields,
  environment: PROXY_VARIABLES,
  tools,
  skill,
  describeSetup: async (host) => (await import("./setup-report.ts")).describeSetup(host),
  async diagnose(host) {
    const { url, key, obstacle } = await findRoute(host);
    const text = `Requests go to ${url.href} ${key ? `with the key from ${key.source}` : "with no key"}.`;
    return [{ ok: !obstacle, text: obstacle?.message ?? `${text} To verify that: doctor --online` }];
  },
  async checkOnline(host, signal) {
    const { checkConnection } = await import("./evaluate.ts");
    const { model, ms } = await checkConnection({ ...host, signal, conversation: { id: "check", named: false } });
    return `${model ?? "The service"} answered in ${ms} ms.`;
  },
});
