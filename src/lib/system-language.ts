// The language of the person at this machine, where no harness tells.

import type { Language } from "./language.ts";

/** Loading `Intl` takes milliseconds, so ask only when there is something to say. */
export function systemLanguage(): Language {
  return Intl.DateTimeFormat().resolvedOptions().locale.startsWith("zh") ? "zh" : "en";
}
