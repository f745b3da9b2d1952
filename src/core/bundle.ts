import type { Json, JsonObject } from "../lib/json.ts";

/** What a built file knows of itself. */
export interface Bundle {
  path: string;
  version: string;
  /** Each tool's parameters as JSON Schema, by its name. */
  schemas: Record<string, JsonObject>;
  /** What each harness had the build work out for it, by its id. */
  assets: Record<string, Json>;
}
