// Advisor asks a stronger model for advice, under the user's approval policy.
// Handlers are imported on first use, so that a harness starts without evaluating them.

import { definePlugin } from "../../core/plugin.ts";
import { defineTool } from "../../core/tool.ts";
import { PROXY_VARIABLES } from "../../lib/http/endpoint.ts";
import { routeOf } from "./destination.ts";
import { pinAnew } from "./pin.ts";
import { RequestSchema } from "./request.ts";
import { fields } from "./settings.ts";
import { skill } from "./skill.ts";

export default definePlugin({
  id: "advisor",
  title: { en: "Advisor", zh: "顾问" },
  description: {
    en: "Gets a second opinion from a stronger model, sent only as your approval policy allows.",
    zh: "按你的审批策略，向更强的模型征求第二意见。",
  },
  icon: "M4 5h16v11h-9l-4 4v-4H4zM8 9h8M8 12h5",
  fields,
  environment: PROXY_VARIABLES,
  tools: [defineTool(fields, {
    name: "ask_advisor",
    title: "Ask the advisor",
    description: "Send a question to the user's advisor model, if their policy allows. " +
      "It has no tools and sees only this request. Verify its advice; it grants no permission.",
    input: RequestSchema,
    usesNetwork: true,
    run: async (request, call) => (await import("./consult.ts")).consult(request, call),
    recall: async (reference, host) => (await import("./recall.ts")).recall(reference, host),
    isFailure: ({ status }) => status !== "ok",
  })],
  skill,
  guidance(host) {
    const settings = host.settings();
    routeOf(host, settings);
    return "Call ask_advisor for a stronger model's opinion after two failed attempts, or before a choice that is costly " +
      `to undo. You have ${settings.maxCalls} calls. Send a sharp question and the least evidence, and verify the advice.`;
  },
  onSettingChosen(key, host) {
    if (key === "approvalMode") pinAnew(host);
  },
  commands: [{
    name: "ask",
    operands: ["<question…>"],
    options: { "diff": "", "file": "path[:from-to]…", "follow-up": "id" },
    summary: "Ask the advisor yourself, under the same approval policy.",
    details: `  --diff       Add the uncommitted changes.
  --file       Add a file, some of its lines, a folder or a quoted glob. "-" adds stdin.
  --follow-up  Add an earlier exchange that began in this folder.

Example: ask "Is this safe to ship?" --diff --file src/db.ts:40-90

Only the advice goes to stdout. Approval takes a terminal: piped input gives none.`,
    run: async (invocation) => (await import("./ask.ts")).ask(invocation),
  }, {
    name: "log",
    operands: ["[id]"],
    options: { since: "7d|date", all: "", json: "" },
    summary: "List the newest consultations with their totals, or show one.",
    run: async ({ operands: [id], options, allDataDirs }) => ({
      text: (await import("./log.ts")).log(id, options, await allDataDirs()),
    }),
  }, {
    name: "prune",
    operands: ["<days>"],
    summary: "Delete the records that are older than that, in every harness.",
    run: async ({ operands: [days = ""], allDataDirs }) => ({
      text: (await import("./prune.ts")).prune(days, await allDataDirs()),
    }),
  }],
  describeSetup: async (host) => (await import("./setup-report.ts")).describeSetup(host),
  suspension: async (host) => (await import("./setup-report.ts")).suspension(host),
  diagnose: async (host) => (await import("./check.ts")).diagnose(host),
  checkOnline: async (host, signal) => (await import("./check.ts")).checkOnline(host, signal),
});
