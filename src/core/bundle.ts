import type { JsonObject } from "../lib/json.ts";

/** What a built file knows of itself. */
export interface Bundle {
  path: string;
  version: string;
  /** The script of its DSH cards. */
  cards: string;
  /** Each tool's parameters, by its name: in full, and within DSH's subset of JSON Schema. */
  schemas: Record<string, { full: JsonObject; lowered: JsonObject }>;
}
