// What a host lends a plugin. A plugin never asks which harness it is in; it asks whether a capability is there.

import type { Json } from "../lib/json.ts";
import type { Text } from "../lib/language.ts";
import type { Logins } from "./login.ts";
import type { ModelServices } from "./models.ts";
import type { Reader } from "./reader.ts";
import type { User } from "./user.ts";

export interface Host<Settings = unknown> {
  /** Read afresh each time. Throws when a value is invalid. */
  settings(): Settings;
  /**
   * Takes the key of a secret field. Undefined when it is not set. Throws `KeyHeldError` when it was given for
   * another address than the settings name at this moment, so read those in the same tick.
   */
  secret(key: string): Promise<Secret | undefined>;
  /** Whether it is set, wherever it may go. */
  hasSecret(key: string): Promise<boolean>;
  /** A variable of the launch environment; never one from the workspace's `.env`. */
  env(name: string): string | undefined;
  /** The plugin's own folder, which may not exist yet. */
  dataDir(): string;
  /** How the user changes a setting here, as a clause: "run …", "set … in …". */
  howToSet(key: string, value?: string): string;
  /** True where the settings are only edited as a file, so that the plugin never hears of a choice. */
  hasOnlyFileSettings?(): boolean;
  /** Where cards draw results: keeps a person's wording for a text that the model is told, for `WordingOf`. */
  keepWording?(told: string, forUser: Text | undefined): void;
  models?: ModelServices;
  logins?: Logins;
  /** The id of the harness that calls, for a record or to find its login. Absent in a shell or an unknown client. */
  harness?: string;
}

export interface Secret {
  value: string;
  source: string;
}

/** The host during one tool call or turn hook. */
export interface Call<Settings = unknown> extends Host<Settings> {
  signal: AbortSignal;
  conversation: Conversation;
  /** The harness's own id, which stays the same when it repeats the call. */
  callId?: string;
  /** Whether the harness has read the model's arguments as doubles, so that a long fraction may have lost digits. */
  roundsNumbers?: boolean;
  /** The folder in which the agent works now. */
  workspace?: string;
  /** Writes to the standard error of a scripted run, in a harness that shows no hook's words there. */
  log?(text: string): void;
  /** Why the harness forbids anything that needs approval right now, if it does. */
  approvalBlockedReason?(): string | undefined;
  catalog?(kinds: readonly CatalogKind[]): Promise<CatalogEntry[]>;
  user?: User;
  reader?: Reader;
}

export interface Conversation {
  id: string;
  /** False where the id is only a stand-in, since the harness names no conversation. */
  named: boolean;
  isSubagent?: boolean;
  /** Where the harness has turn hooks. One object for the conversation's life, so it can key a `WeakMap`. */
  turns?: Turns;
}

export interface Turns {
  /** The folder in which the conversation began. */
  firstWorkspace?: string;
  /** What the last command saved. It survives restarts and forks. */
  load(): Json | undefined;
  save(state: Json): void;
  /** Whether the harness offers the plugin's answer tool. */
  offersAnswerTool?: boolean;
  /** What to tell the user when the hooks have not run, where that takes a step of theirs. */
  howToEnable?: string;
}

export type CatalogKind = "tool" | "skill" | "agent";

export interface CatalogEntry {
  kind: CatalogKind;
  name: string;
  description: string;
  body?(): Promise<string | undefined>;
}
