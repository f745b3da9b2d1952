// What a plugin's command saved for a conversation. DSH's log takes no event of our own, so the state lies in a file
// under the command's id, which a fork inherits with the log.

import type { Host } from "../../../core/host.ts";
import { loadState, lostState, saveState } from "../../../core/saved-state.ts";
import type { ChatCommand } from "../../../core/turns.ts";
import type { Json } from "../../../lib/json.ts";
import type { Agent } from "./services.ts";
import { eventsOf } from "./versions.ts";

export class CommandState {
  /** Of the command that is running. */
  commandId = "";
  readonly #host: Host;
  readonly #agent: Agent;
  readonly #command: ChatCommand | undefined;

  constructor(host: Host, agent: Agent, command: ChatCommand | undefined) {
    this.#host = host;
    this.#agent = agent;
    this.#command = command;
  }

  load(): Json | undefined {
    const id = lastCommandId(this.#agent, this.#command);
    const state = id === undefined ? undefined : loadState(this.#host, id);
    if (id !== undefined && state === undefined) throw lostState({ en: "its file is gone", zh: "文件已不存在" });
    return state;
  }

  save(state: Json): void {
    saveState(this.#host, this.commandId, state);
  }
}

/** The last run of the command that saved something. */
export function lastCommandId(agent: Agent, command: ChatCommand | undefined): string | undefined {
  const runs = new Set<string | undefined>();
  let last: string | undefined;
  for (const { type, data } of command ? eventsOf(agent.session) : []) {
    if (type === "command/run" && data.name === command?.name && !command?.onlyReads?.(data.args ?? "")) {
      runs.add(data.commandId);
    }
    if (type === "command/done" && data.kind === "success" && runs.has(data.commandId)) last = data.commandId;
  }
  return last;
}
