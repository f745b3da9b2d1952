// Jev's providers and settings.

import type { Field, Fields, SettingsOf } from "../../core/fields.ts";

export const PROVIDERS = {
  typesafe: { baseUrl: "https://api.typesafe.ai", model: "jev-latest", variable: "TYPESAFE_API_KEY" },
  openrouter: { baseUrl: "https://openrouter.ai/api", model: "~typesafe/jev-latest", variable: "OPENROUTER_API_KEY" },
  vercel: {
    baseUrl: "https://ai-gateway.vercel.sh/typesafe",
    model: "typesafe-ai/jev",
    variable: "AI_GATEWAY_API_KEY",
  },
  custom: { baseUrl: undefined, model: "jev-latest", variable: "JEV_CUSTOM_API_KEY" },
} as const;

// TypeSafe's variables must not steer another provider's key.
const FOR_TYPESAFE = { key: "provider", is: ["typesafe"] } as const;

const byProvider = (part: "model" | "baseUrl"): Field["emptyMeans"] => ({
  by: "provider",
  values: Object.fromEntries(Object.entries(PROVIDERS).map(([id, provider]) => [id, provider[part]])),
});

export const fields = {
  provider: {
    kind: "choice",
    default: "typesafe",
    label: { en: "Provider", zh: "服务商" },
    options: {
      typesafe: { label: { en: "TypeSafe", zh: "TypeSafe" } },
      openrouter: { label: { en: "OpenRouter", zh: "OpenRouter" } },
      vercel: { label: { en: "Vercel AI Gateway", zh: "Vercel AI Gateway" } },
      custom: { label: { en: "Self-hosted", zh: "自托管" } },
    },
    clears: ["baseUrl"],
    keptBy: ["custom"],
  },
  model: {
    kind: "text",
    emptyMeans: byProvider("model"),
    fromEnv: { name: "TYPESAFE_DEFAULT_MODEL", when: FOR_TYPESAFE },
    label: { en: "Model", zh: "模型" },
    hint: {
      en: "Empty for the latest; pin one such as jev-1.13.0.",
      zh: "留空则使用最新版；也可固定版本，如 jev-1.13.0。",
    },
  },
  baseUrl: {
    kind: "url",
    emptyMeans: byProvider("baseUrl"),
    fromEnv: { name: "TYPESAFE_BASE_URL", when: FOR_TYPESAFE },
    label: { en: "Base URL", zh: "服务地址" },
    hint: {
      en: "Empty for the provider's own. A self-hosted server needs one.",
      zh: "留空则使用服务商的默认地址；自托管时必填。",
    },
  },
  apiKey: {
    kind: "secret",
    label: { en: "API key", zh: "API 密钥" },
    hint: { en: "Optional for a self-hosted server.", zh: "自托管时可不填。" },
    variable: {
      by: "provider",
      names: Object.fromEntries(Object.entries(PROVIDERS).map(([id, { variable }]) => [id, variable])),
    },
    boundTo: ["provider", "baseUrl"],
    ownAddresses: Object.fromEntries(Object.values(PROVIDERS).map(({ variable, baseUrl }) => [variable, baseUrl])),
    prefixes: { [PROVIDERS.openrouter.variable]: "sk-or-", [PROVIDERS.vercel.variable]: "vck_" },
  },
  suggest: {
    kind: "toggle",
    since: "0.2",
    default: false,
    label: { en: "Suggest skills", zh: "推荐技能" },
    hint: {
      en: "Before each turn, Jev names the skills that fit. This sends every prompt, masked, to the provider.",
      zh: "每轮开始前，由 Jev 指出合适的技能。每条提示都会在遮蔽后发送给服务商。",
    },
  },
  sendFiles: {
    kind: "toggle",
    since: "0.2",
    default: false,
    label: { en: "Send files", zh: "发送文件" },
    hint: {
      en: "Files and diffs that the model names go to the provider, masked, without asking you.",
      zh: "模型指定的文件和差异会在遮蔽后发送给服务商，不再询问你。",
    },
  },
} as const satisfies Fields;

export type Settings = SettingsOf<typeof fields>;
