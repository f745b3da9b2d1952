import type { Fields, SettingsOf } from "../../core/fields.ts";
import { MAX_REPLY_MS } from "../../core/models.ts";

export const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;

const WHEN_REVIEWED = { key: "approvalMode", is: ["auto"] } as const;

export const fields = {
  enabled: { kind: "toggle", default: true, label: { en: "Use the advisor", zh: "启用顾问" } },
  provider: {
    kind: "service",
    shownOn: "cards",
    label: { en: "Service", zh: "模型服务" },
    hint: { en: "One that is already set up; it needs no second key.", zh: "使用已配置的服务，无需另填密钥。" },
  },
  protocol: {
    kind: "choice",
    default: "openai",
    fromEnv: { name: "ADVISOR_PROTOCOL" },
    takesLogins: true,
    shownOn: "elsewhere",
    label: { en: "Protocol", zh: "协议" },
    options: {
      "openai": { label: { en: "OpenAI-compatible chat", zh: "OpenAI 兼容对话" } },
      "openai-responses": { label: { en: "OpenAI Responses", zh: "OpenAI Responses" } },
      "anthropic": { label: { en: "Anthropic Messages", zh: "Anthropic Messages" } },
    },
  },
  baseUrl: {
    kind: "url",
    fromEnv: { name: "ADVISOR_BASE_URL" },
    shownOn: "elsewhere",
    label: { en: "Base URL", zh: "服务地址" },
  },
  apiKey: {
    kind: "secret",
    shownOn: "elsewhere",
    label: { en: "API key", zh: "API 密钥" },
    hint: { en: "Optional for a local server.", zh: "本地服务可不填。" },
    variable: "ADVISOR_API_KEY",
    boundTo: ["provider", "protocol", "baseUrl"],
  },
  anthropicWorkspace: {
    kind: "text",
    since: "0.2",
    shownOn: "elsewhere",
    shownWhen: { key: "protocol", is: ["anthropic"] },
    label: { en: "Anthropic workspace id", zh: "Anthropic 工作区 ID" },
    hint: { en: "Only for a key that spans several workspaces.", zh: "仅当密钥跨多个工作区时需要。" },
  },
  model: {
    kind: "model",
    serviceKeys: ["provider"],
    fromEnv: { name: "ADVISOR_MODEL" },
    label: { en: "Model", zh: "模型" },
    hint: { en: "Pick one, or type a model id.", zh: "从列表选择，或直接输入模型 ID。" },
  },
  reasoningEffort: {
    kind: "text",
    label: { en: "Reasoning effort", zh: "推理强度" },
    hint: {
      en: "Such as low or high. Empty for the service's default.",
      zh: "例如 low 或 high；留空则使用服务的默认值。",
    },
  },
  approvalMode: {
    kind: "choice",
    default: "manual",
    label: { en: "Approval", zh: "审批方式" },
    options: {
      manual: {
        label: { en: "Ask me every time", zh: "每次由我批准" },
        hint: {
          en: "Sends only the exact text that you approve. No extra call.",
          zh: "只发送你批准的原文。不产生额外调用。",
        },
      },
      self: {
        label: { en: "Let the main model decide", zh: "由主模型判断" },
        hint: {
          en: "Sends when the model says that no approval is needed. No extra call.",
          zh: "主模型声明无需批准时即发送。不产生额外调用。",
        },
      },
      auto: {
        label: { en: "Let a reviewer model decide", zh: "由审核模型判断" },
        hint: {
          en: "Sends when an independent model, which sees the text, allows it. One extra call each time.",
          zh: "独立的审核模型看过内容并允许后才发送。每次多一次调用。",
        },
      },
      always: {
        label: { en: "Always send", zh: "始终发送" },
        hint: {
          en: "Sends every request, with credentials and personal data masked. No extra call.",
          zh: "遮蔽凭据和个人信息后发送所有请求。不产生额外调用。",
        },
      },
    },
  },
  reviewerProvider: {
    kind: "service",
    shownOn: "cards",
    shownWhen: WHEN_REVIEWED,
    label: { en: "Reviewer's service", zh: "审核模型服务" },
    hint: { en: "Empty for the advisor's own.", zh: "留空则与顾问相同。" },
  },
  reviewerModel: {
    kind: "model",
    serviceKeys: ["reviewerProvider", "provider"],
    shownWhen: WHEN_REVIEWED,
    label: { en: "Reviewer's model", zh: "审核模型" },
    hint: { en: "Empty for the advisor's own.", zh: "留空则与顾问相同。" },
  },
  reviewerTimeoutMs: {
    kind: "integer",
    since: "0.2",
    default: 30_000,
    min: 100,
    max: 600_000,
    shownWhen: WHEN_REVIEWED,
    label: { en: "Reviewer's time limit (ms)", zh: "审核超时（毫秒）" },
  },
  reviewerMaxTokens: {
    kind: "integer",
    since: "0.2",
    default: 1024,
    min: 128,
    max: 1_000_000,
    shownWhen: WHEN_REVIEWED,
    label: { en: "Reviewer's limit (tokens)", zh: "审核上限（token）" },
  },
  reviewerMaxBytes: {
    kind: "integer",
    since: "0.2",
    default: 8192,
    min: 1024,
    max: MAX_OUTPUT_BYTES,
    shownWhen: WHEN_REVIEWED,
    label: { en: "Reviewer's limit (bytes)", zh: "审核上限（字节）" },
  },
  reviewFallback: {
    kind: "choice",
    default: "ask",
    shownWhen: { key: "approvalMode", is: ["self", "auto", "always"] },
    label: { en: "When it is not allowed automatically", zh: "未能自动放行时" },
    options: {
      ask: { label: { en: "Ask me", zh: "询问我" } },
      skip: { label: { en: "Send nothing", zh: "不发送" } },
    },
  },
  maxCalls: {
    kind: "integer",
    default: 8,
    min: 1,
    max: 100,
    label: { en: "Calls per conversation", zh: "每个对话的调用次数" },
  },
  maxInputBytes: {
    kind: "integer",
    default: 131_072,
    min: 256,
    max: 1_048_576,
    label: { en: "Request limit (bytes)", zh: "请求上限（字节）" },
  },
  maxOutputTokens: {
    kind: "integer",
    default: 0,
    min: 128,
    max: 1_000_000,
    zeroAllowed: true,
    label: { en: "Advice limit (tokens)", zh: "建议上限（token）" },
    hint: { en: "0 inherits the service's.", zh: "0 表示沿用服务的设置。" },
  },
  maxOutputBytes: {
    kind: "integer",
    default: 0,
    min: 1024,
    max: MAX_OUTPUT_BYTES,
    zeroAllowed: true,
    label: { en: "Advice limit (bytes)", zh: "建议上限（字节）" },
    hint: { en: "0 sets no limit of its own.", zh: "0 表示不另设上限。" },
  },
  timeoutMs: {
    kind: "integer",
    default: 20 * 60_000,
    min: 100,
    max: MAX_REPLY_MS,
    label: { en: "Time limit (ms)", zh: "超时（毫秒）" },
  },
} as const satisfies Fields;

export type Settings = SettingsOf<typeof fields>;
