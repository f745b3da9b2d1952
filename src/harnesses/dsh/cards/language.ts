// The language that DSH shows right now.

import type { Phrase } from "../../../core/views.ts";
import { useEffect, useState } from "./react.ts";
import type { Context, Locale } from "./types.ts";

let locale: () => Locale | undefined;

export function followLanguage(ctx: Context): void {
  locale = () => ctx.get("locale");
}

export function say(phrase: Phrase | undefined): string {
  if (typeof phrase !== "object") return String(phrase ?? "");
  return String(locale()?.getSnapshot().active.startsWith("zh") ? phrase.zh : phrase.en);
}

/** Draws the calling component again when the language changes. */
export function useLanguage(): void {
  const [, redraw] = useState({});
  useEffect(() => locale()?.subscribe(() => redraw({})), []);
}
