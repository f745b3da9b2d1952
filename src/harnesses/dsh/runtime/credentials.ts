// Finds a plugin's key among DSH's credentials, which DSH and other plugins use too.

import { isUnset } from "../../../core/fields.ts";
import type { Context } from "./services.ts";

export interface Credential {
  name: string;
  value: string;
  source: string;
  /** In DSH's own store, rather than the environment or a `.env` file. */
  isStored: boolean;
}

/** Where a card stores a key when the variable's own name holds somebody else's. */
export function spareNameOf(variable: string): string {
  return `TRIPOD_${variable}`;
}

export async function findCredential(ctx: Context, variable: string): Promise<Credential | undefined> {
  // Headless DSH 0.2 has no credentials, and takes its own key from the launch environment.
  const credentials = ctx.get("credentials");
  for (const name of [spareNameOf(variable), variable]) {
    const found = credentials ? await credentials.resolve(name) : ctx.get("launchEnvironment")?.get(name);
    if (!found || isUnset(found.value)) continue;
    return { name, value: found.value, source: found.source, isStored: !!credentials && !found.source.endsWith("env") };
  }
}
