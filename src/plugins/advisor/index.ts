// Advisor asks a stronger model for advice, under the user's approval policy.
// Handlers are imported on first use, so that a harness starts without evaluating them.

import { definePlugin } from "../../core/plugin.ts";
import { defineTool } from "../../core/tool.ts";
import { messageOf } from "../../lib/errors.ts";
import { PROXY_VARIABLES } from "../../lib/http/endpoint.ts";
import { currentSetup, setupOf } from "./destination.ts";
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
    isFailure: ({ status }) => status !== "ok",
  })],
  skill,
  guidance(host) {
    const { maxCalls } = setupOf(host).settings;
    return "Call ask_advisor for a stronger model's opinion after two failed attempts, or before a choice that is costly " +
      `to undo. You have ${maxCalls} calls. Send a sharp question and the least evidence, and verify the advice.`;
  },
  onSettingChosen(key, host) {
    if (key === "approvalMode") pinAnew(host);
  },
  commands: [{
    name: "log",
    operands: ["[id]"],
    summary: "List the consultations, or show one.",
    run: async ({ operands: [id], allDataDirs }) => ({ text: (await import("./log.ts")).log(id, await allDataDirs()) }),
  }],
  async diagnose(host) {
    try {
      const { advisor, key, settings } = await currentSetup(host);
      const keyText = key ? `the key from ${key.source}` : "no key, which only a local server accepts";
      return [{
        ok: true,
        text:
          `Asks ${advisor.model} at ${advisor.service.endpoint} with ${keyText}; approvalMode is ${settings.approvalMode}.`,
      }];
    } catch (error) {
      return [{ ok: false, text: messageOf(error) }];
    }
  },
});
