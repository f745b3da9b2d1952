// A conversation's saved state, where it can be forked. A plugin hears of a fork only at its first prompt, and by then
// the origin may have moved on. So each state that is replaced is kept, with the time until which it held.

import { listAt, objectAt } from "../lib/json-at.ts";
import type { Json } from "../lib/json.ts";
import type { Host, Turns } from "./host.ts";
import { hasState, loadState, saveState } from "./saved-state.ts";

export interface Origin {
  id: string;
  /** When it was forked, in milliseconds since 1970. Without it, just now. */
  at?: number;
}

const unsavedForks = new Map<string, Json>();

/** Keeps the conversation's state in the plugin's data folder. */
export function savedTurns(host: Host, id: string, firstWorkspace?: string, howToEnable?: string): Turns {
  function save(state: Json): void {
    const replaced = { until: Date.now(), state: ifReadable(() => stateOf(host, id)) ?? null };
    saveState(host, earlierKey(id), [...earlierStates(host, id), replaced]);
    saveState(host, id, state);
  }
  return { firstWorkspace, load: () => stateOf(host, id), save, howToEnable };
}

/**
 * A fork takes its origin's state once, even an empty one, and is then on its own. Tells whether it took it now.
 * `findOrigins` gives the nearest first, since that may be a fork which never had a prompt.
 */
export function inherit(host: Host, id: string, findOrigins: () => Iterable<Origin>): boolean {
  if (hasState(host, id)) return false;
  let state: Json | undefined;
  for (const origin of findOrigins()) {
    state = stateWhenForked(host, origin);
    if (hasState(host, origin.id) || unsavedForks.has(origin.id)) break;
  }
  if (state === undefined) return false;
  try {
    saveState(host, id, state);
  } catch {
    // The user asked for nothing to be saved, so a full disk must not block the prompt.
    unsavedForks.set(id, state);
  }
  return true;
}

function stateWhenForked(host: Host, { id, at = Infinity }: Origin): Json {
  const held = earlierStates(host, id).find((earlier) => Number(objectAt(earlier).until) > at);
  return (held ? objectAt(held).state : stateOf(host, id)) ?? null;
}

function stateOf(host: Host, id: string): Json | undefined {
  return loadState(host, id) ?? unsavedForks.get(id);
}

function earlierStates(host: Host, id: string): Json[] {
  return listAt(ifReadable(() => loadState(host, earlierKey(id))));
}

function earlierKey(id: string): string {
  return `${id}.earlier`;
}

/** Saving anew is the cure for a damaged file, so one must not prevent that. */
function ifReadable(load: () => Json | undefined): Json | undefined {
  try {
    return load();
  } catch {
    return undefined;
  }
}
