// A second model through a harness's own login, which takes no second key and serves from any other harness too.

import type { Field, Labelled } from "./fields.ts";
import type { ModelService } from "./models.ts";

/**
 * Finds where requests for `model` go, and sends nothing. The service's model gets the request and nothing else of the
 * user's. Where that cannot be held to, this throws the cause and the next step.
 */
export type OpenLogin = (signal: AbortSignal, model: string) => Promise<ModelService>;

export interface Login {
  /** The harness's. */
  title: string;
  load(): Promise<OpenLogin>;
  /** It serves only calls from its own harness, so it is no option. */
  onlyInside?: boolean;
  /** Those that choose the login and its address, for a host that forwards only what is named. */
  variables?: string[];
}

/** By the harness's id. */
export type Logins = Record<string, Login>;

/** The plugin with the harnesses' logins, both to lend and as the further options of a choice that takes them. */
export function withLogins<
  P extends { fields: Record<string, Field>; logins?: Logins },
>(
  plugin: P,
  harnesses: {
    id: string;
    title: string;
    login?: Login["load"];
    loginVariables?: string[];
    loginOnlyInside?: boolean;
  }[],
): P {
  const logins: Logins = {};
  const options: Record<string, Labelled> = {};
  for (const { id, title, login, loginVariables, loginOnlyInside: onlyInside } of harnesses) {
    if (!login) continue;
    logins[id] = { title, load: login, variables: loginVariables, onlyInside };
    if (onlyInside) continue;
    options[id] = {
      label: { en: `${title}'s own login`, zh: `${title} 自己的登录` },
    };
  }
  const fields = Object.entries(plugin.fields).map(([key, field]) => [
    key,
    field.kind === "choice" && field.takesLogins ? { ...field, options: { ...field.options, ...options } } : field,
  ]);
  return { ...plugin, logins, fields: Object.fromEntries(fields) };
}

export function takesLogins({ fields }: { fields: Record<string, Field> }): boolean {
  return Object.values(fields).some((field) => field.takesLogins);
}
