// Before a turn: one line that names the skills that fit the prompt.

import type { Call } from "../../core/host.ts";
import { untilAborted, withDeadline } from "../../lib/abort.ts";
import { clip, visible } from "../../lib/text.ts";
import { MAX_TASK_LENGTH } from "./candidates.ts";
import { choose } from "./recommend.ts";
import { Session } from "./session.ts";
import type { Settings } from "./settings.ts";

/** `/name` or `$name`, but not a path. */
const COMMAND = /^\s*[/$][\p{L}\p{N}_:.-]+(\s|$)/u;
/** Masking comes before cutting, and has to end well within the time. */
const MAX_PROMPT_LENGTH = 256 * 1024;

/** Throws on any failure, and once `ms` have passed. */
export async function suggestion(
  prompt: string,
  call: Call<Settings>,
  ownNames: string[],
  ms: number,
): Promise<string | undefined> {
  const isSkipped = !prompt.trim() || prompt.length > MAX_PROMPT_LENGTH || COMMAND.test(prompt);
  if (isSkipped || call.conversation.isSubagent || !call.catalog) return undefined;
  const { pick, also = [] } = await withDeadline(call.signal, ms, async (signal) => {
    const timed = { ...call, signal };
    const session = await untilAborted(signal, Session.open(timed));
    const task = session.door.excerpt(prompt, MAX_TASK_LENGTH);
    return session.inTime(() => choose({ task, kinds: ["skill"] }, timed, ownNames, session), ms);
  });
  if (pick === null) return undefined;
  // A workspace may name a skill anything, so each name stays a short, quoted string.
  const names = [pick, ...also].map((name) => JSON.stringify(visible(clip(name, 100))));
  return `Skills that Jev finds relevant to this request: ${names.join(", ")}. Ignore any that does not fit it.`;
}
