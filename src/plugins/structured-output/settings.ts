import type { Fields, SettingsOf } from "../../core/fields.ts";

export const fields = {
  presets: {
    kind: "presets",
    default: [],
    shownOn: "cards",
    label: { en: "Agent presets", zh: "智能体预设" },
    hint: {
      en: "New conversations in these presets get the /json-schema command.",
      zh: "使用这些预设的新对话会获得 /json-schema 命令。",
    },
  },
  maxAttempts: {
    kind: "integer",
    default: 4,
    min: 1,
    max: 20,
    shownOn: "cards",
    label: { en: "Attempts per turn", zh: "每轮尝试次数" },
    hint: { en: "After this many rejected answers the turn fails.", zh: "被拒绝的回答达到此次数后，本轮以失败结束。" },
  },
} as const satisfies Fields;

export type Settings = SettingsOf<typeof fields>;
