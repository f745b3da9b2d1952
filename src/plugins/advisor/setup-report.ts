// What a form says of the advisor's set-up, and of an automatic mode that a new endpoint has suspended.

import type { Host } from "../../core/host.ts";
import { doubt, fact, fault, type SetupLine, type Suspension } from "../../core/setup-report.ts";
import type { Text } from "../../lib/language.ts";
import { currentSetup, type Destination, findSetup, NotSetUp } from "./destination.ts";
import { standingOf } from "./pin.ts";
import { fields, type Settings } from "./settings.ts";

export async function describeSetup(host: Host<Settings>): Promise<SetupLine[]> {
  if (!host.settings().enabled) {
    return [{
      text: { en: "The advisor is off, and sends nothing.", zh: "顾问已关闭，不会发送任何内容。" },
      level: "off",
    }];
  }
  const setup = await currentSetup(host, new AbortController().signal).catch((error) => {
    if (error instanceof NotSetUp) return error;
    throw error;
  });
  if (setup instanceof NotSetUp) return [{ text: setup.forUser, level: "fault" }];

  const { advisor, reviewer, settings: { approvalMode, reasoningEffort, reviewerProvider } } = setup;
  const { en, zh } = fields.approvalMode.options[approvalMode].label;
  const lines = await describe(host, advisor, { en: "Advisor", zh: "顾问" }, reasoningEffort);
  if (advisor.service.about) lines.push(fact("API key: the service's own", "API 密钥：沿用该服务的密钥"));
  else if (!setup.key && !setup.login) lines.push(fact("API key: none is sent", "API 密钥：不发送"));
  lines.push(fact(`Approval: ${en}`, `审批方式：${zh}`));
  if (reviewer) lines.push(...await describe(host, reviewer, { en: "Reviewer", zh: "审核" }));
  else if (approvalMode === "auto") {
    lines.push(fault(
      `The reviewer's service ${reviewerProvider} no longer exists. Pick another.`,
      `审核模型服务 ${reviewerProvider} 已不存在，请另选一个。`,
    ));
  }
  // The reviewer is often the advisor's own model, with the same doubt.
  return lines.filter((line, n) => lines.findIndex(({ text }) => text.en === line.text.en) === n);
}

async function describe(host: Host, destination: Destination, role: Text, effort?: string): Promise<SetupLine[]> {
  const { service, model } = destination;
  const place = await placeOf(destination);
  const lines = [fact(`${role.en}: ${model} at ${place}`, `${role.zh}：${model}，发往 ${place}`)];
  const about = await service.about?.(model);
  if (!about) return lines;
  const { title, efforts, isListed } = about;
  if (!efforts) {
    return [
      ...lines,
      fault(`${title} has no model ${model}. Pick one of its own.`, `${title} 没有模型 ${model}，请从它的列表中选择。`),
    ];
  }
  if (effort && !efforts.includes(effort)) {
    lines.push(fault(
      `${model} has no reasoning effort “${effort}”. ${
        efforts.length ? `Use ${efforts.join(", ")}, or leave` : "Leave"
      } it empty.`,
      `${model} 不支持推理强度“${effort}”。请${efforts.length ? `填写 ${efforts.join("、")}，或` : ""}留空。`,
    ));
  }
  if (isListed) return lines;
  const [owner] = await host.models?.offering(model) ?? [];
  return [
    ...lines,
    owner
      ? doubt(
        `${model} is a model of ${owner}, and ${title} does not list it.`,
        `${model} 是 ${owner} 的模型，不在 ${title} 的列表中。`,
      )
      : doubt(
        `${title} does not list ${model}. Test whether it answers.`,
        `${title} 的列表中没有 ${model}，请测试它能否回答。`,
      ),
  ];
}

export async function suspension(host: Host<Settings>): Promise<Suspension | undefined> {
  const settings = host.settings();
  if (settings.approvalMode === "manual") return undefined;
  const setup = await findSetup(host, { ...settings, enabled: true });
  if (!setup || standingOf(host, setup) !== "suspended") return undefined;
  const places = [...new Set(await Promise.all([setup.advisor, setup.reviewer ?? setup.advisor].map(placeOf)))];
  const { en, zh } = fields.approvalMode.options[settings.approvalMode].label;
  return {
    setting: "approvalMode",
    text: {
      en: `“${en}” is suspended until you allow it for ${places.join(" and ")}.`,
      zh: `“${zh}”已暂停，须由你允许它发往 ${places.join(" 和 ")}。`,
    },
  };
}

async function placeOf({ service, model }: Destination): Promise<string> {
  const { title, address } = await service.about?.(model) ?? { title: service.endpoint };
  return address ? `${title} (${address})` : title;
}
