// A manifest has one string for each text, so it holds both languages.

import type { Text } from "../../lib/language.ts";

export const TEXTS = {
  network: { en: "Calls the service that you set up.", zh: "调用你配置的服务。" },
  form: { en: "Settings", zh: "设置" },
  laterForm: { en: "More settings", zh: "更多设置" },
  formHint: { en: "Each save replaces the whole form.", zh: "每次保存都会替换整个表单。" },
  promptsOnly: { en: "skills and commands", zh: "技能与命令" },
};

export function bilingual({ en, zh }: Text): string {
  return en === zh ? en : `${en} / ${zh}`;
}
