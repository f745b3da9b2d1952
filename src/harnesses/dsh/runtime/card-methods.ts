// The plugin's side of its settings card. Keys are handled here, where a failed save can put them back.

import { join } from "node:path";
import { secretsOf, variablesOf } from "../../../core/fields.ts";
import type { Host } from "../../../core/host.ts";
import { addToRecord, digestOf, recordFirstAddress, recordOf } from "../../../core/key-records.ts";
import { addressOf, targetOf } from "../../../core/key-rule.ts";
import type { Plugin } from "../../../core/plugin.ts";
import type { StoredSettings } from "../../../core/settings.ts";
import type { Suspension } from "../../../core/setup-report.ts";
import { withLease } from "../../../lib/lock.ts";
import type { InForce, KeyChange, KeyState, PluginMethods } from "../card-calls.ts";
import { reportOf, test } from "./card-report.ts";
import { required } from "./context.ts";
import { conversationMethods } from "./conversation-methods.ts";
import { type Credential, findCredential, spareNameOf } from "./credentials.ts";
import { confirmedByVariable, hostOf } from "./host.ts";
import type { Context } from "./services.ts";

type Undo = () => unknown;

export function cardMethods(plugin: Plugin, ctx: Context, host: Host, stored: () => StoredSettings): PluginMethods {
  const secrets = secretsOf(plugin.fields).map(([, field]) => field).filter(({ shownOn }) => shownOn !== "elsewhere");
  const variables = secrets.flatMap(variablesOf);
  const thisProcess = Math.random().toString(36);
  let lastStep: Promise<unknown> = Promise.resolve();

  /**
   * One step of a save at a time, so that a second tab meets the first one's key. Another DSH answers from memory until
   * its watcher has read the files again, a tenth of a second later, so it waits until well after the last step.
   */
  function alone<T>(step: () => Promise<T>): Promise<T> {
    const running = lastStep.then(() => withLease(join(host.dataDir(), "last-save"), thisProcess, step));
    lastStep = running.catch(() => {});
    return running;
  }

  /** A name that begins with the plugin's own is nobody else's. */
  function isOurs({ name, value, isStored }: Credential): boolean {
    const isOwnName = [spareNameOf(""), `${plugin.id.toUpperCase()}_`].some((start) => name.startsWith(start));
    return isStored && (isOwnName || !!recordOf(host.dataDir(), value)?.storedAs?.includes(name));
  }

  /** Where a key without a record belongs: that of a provider which is not in use, to the provider itself. */
  function presentAddress(variable: string): string | undefined {
    const field = secrets.find((field) => variablesOf(field).includes(variable))!;
    const target = targetOf(plugin.fields, field, stored(), host.env);
    return target.variable === variable ? target.address : addressOf(field.ownAddresses?.[variable]);
  }

  async function inForce(shouldRecord: boolean): Promise<InForce> {
    const keys: Record<string, KeyState> = {};
    for (const variable of variables) {
      const found = await findCredential(ctx, variable);
      if (!found) continue;
      const [{ name, value, isStored }, address] = [found, presentAddress(variable)];
      if (shouldRecord && address) recordFirstAddress(host.dataDir(), value, address);
      const givenFor = recordOf(host.dataDir(), value)?.addresses ?? (address ? [address] : undefined);
      const confirmedFor = confirmedByVariable(ctx, variable);
      keys[variable] = { name, digest: digestOf(value), isStored, isOurs: isOurs(found), givenFor, confirmedFor };
    }
    const names = Object.values(plugin.fields).flatMap(({ fromEnv }) => fromEnv?.name ?? []);
    return { keys, variables: Object.fromEntries(names.map((name) => [name, host.env(name)])) };
  }

  async function apply(
    { variable, edit, address }: KeyChange,
    found: Credential | undefined,
    undo: Undo[],
  ): Promise<void> {
    const credentials = required(ctx, "credentials");
    const addresses = address ? [address] : [];
    const own = found && isOurs(found) ? found : undefined;
    if (edit === true) {
      if (found) undo.push(addToRecord(host.dataDir(), found.value, { addresses }));
    } else if (edit === null) {
      if (!own) throw new Error(`${variable} was not stored by this card, so it is not removed here`);
      await credentials.unset(own.name);
      undo.push(() => credentials.set(own.name, own.value));
    } else {
      // Any value counts, since a placeholder in the environment would hide ours too.
      const name = own?.name ?? (await credentials.resolve(variable) ? spareNameOf(variable) : variable);
      if (address) undo.push(addToRecord(host.dataDir(), edit, { addresses, storedAs: [name] }));
      await credentials.set(name, edit);
      undo.push(() => own ? credentials.set(name, own.value) : credentials.unset(name));
    }
  }

  async function changeKeys(changes: KeyChange[]): Promise<boolean> {
    if (changes.some(({ variable }) => !variables.includes(variable))) throw new Error("That key is not this plugin's");
    const found = await Promise.all(changes.map(({ variable }) => findCredential(ctx, variable)));
    if (changes.some(({ seen }, n) => seen !== (found[n] && digestOf(found[n].value)))) return false;
    const undo: Undo[] = [];
    try {
      for (const [n, change] of changes.entries()) await apply(change, found[n], undo);
      return true;
    } catch (error) {
      for (const step of undo.reverse()) await step();
      throw error;
    }
  }

  async function suspensionAfter(changes: [string, unknown][]): Promise<Suspension | undefined> {
    try {
      return await plugin.suspension?.(hostOf(plugin, ctx, () => ({ ...stored(), ...Object.fromEntries(changes) })));
    } catch {
      // A set-up that cannot work suspends nothing, and the report says why.
      return undefined;
    }
  }

  return {
    suspensionAfter,
    report: async () => ({
      lines: await reportOf(plugin, ctx, host, stored()),
      suspension: await suspensionAfter([]),
      canTest: !!plugin.checkOnline,
    }),
    test: () => test(plugin, host, stored()),
    ...conversationMethods(plugin, ctx, host),
    inForce: () => inForce(false),
    beforeSave: () => alone(() => inForce(true)),
    async finishSave({ keys, chosenAgain }) {
      if (!await alone(() => changeKeys(keys))) return false;
      for (const key of chosenAgain) plugin.onSettingChosen?.(key, host);
      return true;
    },
  };
}
