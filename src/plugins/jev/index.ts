// Jev picks among tools, skills and agents, and scores output, with TypeSafe AI's decision model.
// Handlers are imported on first use, so that a harness starts without evaluating them.

import * as v from "valibot";
import { EvidenceSchema } from "../../core/evidence/schema.ts";
import { definePlugin } from "../../core/plugin.ts";
import { defineTool, type Tool } from "../../core/tool.ts";
import { PROXY_VARIABLES } from "../../lib/http/endpoint.ts";
import { isObject } from "../../lib/json.ts";
import { KINDS, MAX_CANDIDATES, MAX_TASK_LENGTH } from "./candidates.ts";
import { MAX_ITEMS, QuestionsSchema } from "./questions.ts";
import { findRoute, isSetUp, statusOf } from "./route.ts";
import { fields, type Settings } from "./settings.ts";
import { skill } from "./skill.ts";

const SUGGEST_MS = 1500;

const Words = v.pipe(v.string(), v.regex(/\S/, "must not be empty"), v.maxLength(MAX_TASK_LENGTH));
const TEXT_OR_OBJECT = { anyOf: [{ type: "string" }, { type: "object" }] };

const Item = v.pipe(
  v.union([
    v.string(),
    v.strictObject({ file: v.pipe(v.string(), v.nonEmpty(), v.maxLength(1000)) }),
    v.strictObject({ name: v.nullish(v.union([v.pipe(v.string(), v.maxLength(1000)), v.number()])), text: v.string() }),
  ], "must be a text, {name, text} or {file}"),
  v.metadata(TEXT_OR_OBJECT),
);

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
      task: Words,
      kinds: v.optional(v.array(v.picklist(KINDS))),
      candidates: v.optional(v.pipe(v.array(Candidate), v.maxLength(MAX_CANDIDATES))),
    }),
    usesNetwork: true,
    async run(input, call) {
      const { recommend } = await import("./recommend.ts");
      return recommend(input, call, ownNames());
    },
  }),
  defineTool(fields, {
    name: "jev_evaluate",
    title: "Evaluate with Jev",
    description: "Ask Jev up to 64 independent questions about a state, evidence, or both. Returns probabilities.",
    keepsDigits: ["state"],
    input: v.pipe(
      v.strictObject({
        state: v.optional(v.pipe(
          v.unknown(),
          v.metadata(TEXT_OR_OBJECT),
          v.check(
            (state) => typeof state === "string" || isObject(state) || Array.isArray(state),
            "must be text, an object or a list",
          ),
        )),
        evidence: v.optional(EvidenceSchema),
        questions: QuestionsSchema,
      }),
      v.rawCheck(({ dataset: { value }, addIssue }) => {
        const { state, evidence } = value as { state?: unknown; evidence?: unknown[] };
        if (state === undefined && !evidence?.length) {
          addIssue({ message: "state is required, unless evidence is given" });
        }
      }),
    ),
    usesNetwork: true,
    run: async (input, call) => (await import("./evaluate.ts")).evaluate(input, call),
  }),
  defineTool(fields, {
    name: "jev_rank",
    title: "Rank with Jev",
    description:
      "Order up to 5000 items by a yes/no question. An item is a text (named by index), {name, text} or {file: path or glob}.",
    input: v.strictObject({
      question: Words,
      items: v.pipe(v.array(Item), v.nonEmpty("must not be empty"), v.maxLength(MAX_ITEMS)),
      top: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1))),
    }),
    usesNetwork: true,
    run: async (input, call) => (await import("./rank.ts")).rank(input, call),
  }),
  defineTool(fields, {
    name: "jev_status",
    title: "Jev status",
    description: "Show Jev's set-up. Local only.",
    input: v.object({}),
    usesNetwork: false,
    run: (_input, call) => statusOf(call),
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

function ownNames(): string[] {
  return [skill.name, ...tools.map(({ name }) => name)];
}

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
  // On one line, as some harnesses show only the first.
  guidance: async (host) =>
    await isSetUp(host)
      ? "When several tools, skills or agents could do a task, ask jev_recommend which. " +
        "To classify, score or check text, call jev_evaluate; to find the best of many texts or files, jev_rank. Jev only advises."
      : undefined,
  turns: {
    enabledBy: "suggest",
    maxWaitMs: SUGGEST_MS,
    async start(prompt, call) {
      try {
        if (!call.settings().suggest) return {};
        return { instruction: await (await import("./suggest.ts")).suggestion(prompt, call, ownNames(), SUGGEST_MS) };
      } catch {
        // A suggestion is never worth a turn. Each tool reports the cause.
        return {};
      }
    },
  },
  commands: [{
    name: "judge",
    operands: ["<rubric>", "[files…]"],
    options: { min: "<id>=<n>…", max: "<id>=<n>…" },
    summary: "Ask a rubric's questions of each file, or of each JSON line on stdin.",
    details: [
      "The rubric is {<id>: <question>} in JSON or YAML, with questions as in jev_evaluate.",
      "Prints one JSON line an item, in order. --min and --max bound a noul, a score, or <id>.<option> of a choice.",
      "Example: judge rubric.yaml --min clear=0.8 docs/*.md",
      "Exit code: 1 if an item is out of bounds or has no usable answer, 2 for an unusable rubric or wrong usage.",
    ].join("\n"),
    run: async (invocation) => (await import("./judge/index.ts")).judge(invocation),
  }],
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
