import type { Json } from "../../../lib/json.ts";

/** typebox's hook for a check of our own. `error` says what was expected. */
export type Refinement = { check(value: Json): boolean; error(value: Json): string };
