// An answer from the running plugin, as a component's state.

import type { WordingOf } from "../../../core/call-views.ts";
import type { Text } from "../../../lib/language.ts";
import { useEffect, useState } from "./react.ts";
import type { Dsh, PluginCards } from "./types.ts";

/**
 * Asks again when a dependency changes, and every `repeatMs` if that is given. Undefined until an answer comes. After
 * a failure the last answer stays.
 */
export function useAsked<Value>(
  ask: () => Promise<Value> | undefined,
  dependencies: unknown[],
  repeatMs?: number,
): Value | undefined {
  const [value, setValue] = useState<Value | undefined>(undefined);
  useEffect(() => {
    let isCurrent = true;
    async function refresh(): Promise<void> {
      if (!isCurrent) return;
      await ask()?.then((value) => isCurrent && setValue(value), () => {});
      if (repeatMs) setTimeout(refresh, repeatMs);
    }
    void refresh();
    return () => void (isCurrent = false);
  }, [repeatMs, ...dependencies]);
  return value;
}

/** Draws at once, and again when the wordings that it looked for have come. */
export function useWordings<Drawn>(
  dsh: Dsh,
  plugin: PluginCards,
  draw: (wordingOf: WordingOf) => Drawn,
): Drawn {
  const [{ known }, redraw] = useState({ known: new Map<string | undefined, Text | null | undefined>() });
  const sought: string[] = [];
  const drawn = draw((told) => {
    if (told) sought.push(told);
    return known.get(told) ?? undefined;
  });
  useEffect(() => {
    if (sought.length === 0) return;
    dsh.ask(plugin, "wordings", sought).then((wordings) => {
      sought.forEach((told, n) => known.set(told, wordings[n]));
      redraw({ known });
    }, () => {});
  }, [JSON.stringify(sought)]);
  return drawn;
}
