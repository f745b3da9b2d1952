// A service's own words about a failure.

import { isObject, type Json } from "../json.ts";

/** Reads any provider's error shape, leaving out the `input` that validation errors echo. */
export function complaintIn(value: Json | undefined, depth = 0): string {
  if (typeof value === "string") return value;
  if (depth > 4) return "";
  const parts = isObject(value)
    ? [value.detail, value.error, value.error_type, value.message, value.msg, placeIn(value.loc)]
    : value;
  return Array.isArray(parts) ? parts.map((part) => complaintIn(part, depth + 1)).filter(Boolean).join(" ") : "";
}

function placeIn(path: Json | undefined): string | undefined {
  return Array.isArray(path) ? `(at ${path.filter((step) => typeof step !== "object").join(".")})` : undefined;
}
