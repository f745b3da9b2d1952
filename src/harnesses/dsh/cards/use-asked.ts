// An answer from the running plugin, as a component's state.

import { useEffect, useState } from "./react.ts";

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
