// Where a key may go: the one rule for every host, every form and `config`.

import { PluginError } from "../lib/errors.ts";
import { endpointOf } from "../lib/urls.ts";
import { type Fields, type SecretField, variableOf } from "./fields.ts";
import { type Environment, type StoredSettings, valuesOf, variablesInUse } from "./settings.ts";

/** Where some settings send a secret field's key. */
export interface KeyTarget {
  variable: string;
  /** Undefined while there is none. */
  address?: string;
  /** The address is that of the variable's own provider, or itself comes from the environment. */
  suitsEnvironment: boolean;
}

/** What is known of one key. */
export interface KeyTerms {
  /** It was saved in a file, a form or a store, and is not from the environment. */
  isStored?: boolean;
  /** Undefined for a key that was never seen beside an address, which belongs to the first that it meets. */
  givenFor?: readonly string[];
  /** Addresses that the user has allowed for whichever key is in this place. */
  confirmedFor?: readonly string[];
}

export function mayGo({ isStored, givenFor, confirmedFor }: KeyTerms, target: KeyTarget): boolean {
  const { address, suitsEnvironment } = target;
  if (!address || !givenFor || (suitsEnvironment && !isStored)) return true;
  return givenFor.includes(address) || !!confirmedFor?.includes(address);
}

/** Whether a key begins as those of the variable's provider do, and as no other provider's. */
export function looksLikeOwn({ prefixes = {} }: SecretField, variable: string, key: string): boolean {
  return Object.entries(prefixes).every(([owner, prefix]) => key.startsWith(prefix) === (owner === variable));
}

export function targetOf(fields: Fields, field: SecretField, stored: StoredSettings, env?: Environment): KeyTarget {
  const values = valuesOf(fields, stored, env);
  const [variable, key] = [variableOf(field, values), addressKeyOf(fields, field) ?? ""];
  const own = addressOf(field.ownAddresses?.[variable]);
  const address = addressOf(values[key]) ?? own;
  return { variable, address, suitsEnvironment: address === own || key in variablesInUse(fields, stored, env) };
}

/** The setting that holds the address to which the key goes. */
export function addressKeyOf(fields: Fields, { boundTo }: SecretField): string | undefined {
  return boundTo.find((key) => fields[key]?.kind === "url");
}

/** One spelling for the URLs that mean the same service. Undefined for what is no URL. */
export function addressOf(url: unknown): string | undefined {
  if (typeof url !== "string" || !URL.canParse(url)) return undefined;
  return endpointOf(url).replace(/(?<!\/)\/v1$/, "");
}

/** The key is kept, and is sent once the user confirms it for the address or replaces it. */
export class KeyHeldError extends PluginError {
  readonly source: string;

  /** `givenFor` is undefined where no record of it can be kept. */
  constructor(source: string, { variable, address }: KeyTarget, givenFor: readonly string[] | undefined, step: string) {
    const earlier = givenFor?.join(", ");
    const cause = givenFor ? `was given for ${earlier || "another address"}` : "cannot be tied to its address";
    super(
      givenFor ? "key_not_confirmed" : "storage_unavailable",
      `The key from ${source} ${cause}, so it is not sent to ${address}. ` +
        `To send it there, the user can ${step}.`,
      givenFor
        ? {
          en: `${variable} ${cause}. Confirm it for ${address}, or replace it.`,
          zh: `${variable} 是为 ${earlier || "其他地址"} 设置的。请确认将它发往 ${address}，或更换密钥。`,
        }
        : {
          en: `${variable} ${cause}. To send it to ${address}, ${step}.`,
          zh:
            `无法记录 ${variable} 所属的地址，因此未发往 ${address}。请将插件的数据目录设为可写，或为该地址确认此密钥。`,
        },
    );
    this.source = source;
  }
}
