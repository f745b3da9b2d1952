// What a form says of Jev's set-up.

import { causeOf } from "../../core/causes.ts";
import type { Host } from "../../core/host.ts";
import { doubt, fact, fault, type SetupLine } from "../../core/setup-report.ts";
import { findRoute } from "./route.ts";
import { fields, PROVIDERS, type Settings } from "./settings.ts";

export async function describeSetup(host: Host<Settings>): Promise<SetupLine[]> {
  const { provider, baseUrl } = host.settings();
  if (provider === "custom" && !baseUrl) {
    return [fault("A self-hosted server needs a base URL.", "自托管时必须填写服务地址。")];
  }
  const { url, model, key, obstacle } = await findRoute(host);
  const lines = [fact(`Asks ${model} at ${url.href}`, `向 ${url.href} 请求模型 ${model}`)];
  if (obstacle) lines.push({ text: causeOf(obstacle), level: "fault" });
  else if (!key) lines.push(fact("API key: none is sent", "API 密钥：不发送"));
  if (provider !== "custom" && isAnothers(model, PROVIDERS[provider].model)) {
    const [name, own] = [fields.provider.options[provider].label.en, PROVIDERS[provider].model];
    lines.push(doubt(
      `${model} is how another provider names a model. Empty Model for ${name}'s ${own}.`,
      `${model} 是其他服务商的模型名。清空“模型”即可使用 ${name} 的 ${own}。`,
    ));
  }
  return lines;
}

/** Each provider puts a vendor of its own before the model's name, or none. */
function isAnothers(model: string, own: string): boolean {
  const vendorOf = (id: string): string | undefined => /([\w-]+)\//.exec(id)?.[1];
  return vendorOf(model) !== vendorOf(own) &&
    Object.values(PROVIDERS).some((other) => vendorOf(other.model) === vendorOf(model));
}
