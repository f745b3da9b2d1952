// The language that DSH shows right now.

import type { Phrase } from "../../../core/views.ts";
import type { Language } from "../../../lib/language.ts";
import { useEffect, useState } from "./react.ts";
import type { Context, Locale } from "./types.ts";

let locale: () => Locale | undefined;

export function followLanguage(ctx: Context): void {
  locale = () => ctx.get("locale");
}

export function language(): Language {
  return locale()?.getSnapshot().active.startsWith("zh") ? "zh" : "en";
}

export function onLanguage(listener: () => void): () => void {
  return locale()?.subscribe(listener) ?? (() => {});
}

export function say(phrase: Phrase | undefined): string {
  if (typeof phrase !== "object") return String(phrase ?? "");
  return String(phrase[language()]);
}

/** Draws the calling component again when the language changes. */
export function useLanguage(): void {
  const [, redraw] = useState({});
  useEffect(() => onLanguage(() => redraw({})), []);
}
