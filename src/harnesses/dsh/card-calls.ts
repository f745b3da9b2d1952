// What a card can ask of the running plugin. To add a call, declare it here and write it in runtime/card-methods.ts.

import type { KeyTerms } from "../../core/key-rule.ts";
import type { SetupLine, Suspension } from "../../core/setup-report.ts";
import type { Text } from "../../lib/language.ts";
import type { ConversationMethods } from "./conversation-calls.ts";

export interface PluginMethods extends ConversationMethods {
  inForce(): Promise<InForce>;
  /** Ties each key that has no address yet to its present one, so that it does not follow a change. */
  beforeSave(): Promise<InForce>;
  /** All or nothing. False when a key is no longer the one that the card saw. */
  finishSave(input: { keys: KeyChange[]; chosenAgain: string[] }): Promise<boolean>;
  /** Of what is saved. It asks no service. */
  report(): Promise<Report>;
  /** What saving these changes would leave suspended. They come as pairs, since JSON drops an emptied value. */
  suspensionAfter(changes: [key: string, value: unknown][]): Promise<Suspension | undefined>;
  /** Sends one tiny request, and gives the milliseconds that it took. */
  test(): Promise<number>;
}

export interface Report {
  lines: SetupLine[];
  suspension?: Suspension;
  canTest: boolean;
}

/** What the settings alone do not tell. */
export interface InForce {
  /** By variable, for those that hold a key. */
  keys: Record<string, KeyState>;
  /** The variables that stand in for empty settings. */
  variables: Record<string, string | undefined>;
}

export interface KeyState extends KeyTerms {
  /** The credential that holds it. */
  name: string;
  digest: string;
  /** This plugin stored it, and so may remove it. */
  isOurs: boolean;
}

/** A key to store for the address, `null` to remove the present one, or `true` to let that go to the address. */
export type KeyEdit = string | null | true;

export interface KeyChange {
  variable: string;
  edit: KeyEdit;
  address?: string;
  /** The digest of the key that the card saw. */
  seen?: string;
}

export interface CardCall {
  method: keyof PluginMethods;
  input?: unknown;
}

export interface CardReply {
  value?: unknown;
  failure?: Text;
}
