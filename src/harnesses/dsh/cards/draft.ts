// What a form's unsaved edits amount to: the values to show, the settings to write and the keys to drop.

import { keysToDrop } from "../../../core/changes.ts";
import { readField } from "../../../core/field-kinds.ts";
import { type Field, type Fields, isBlank, secretsOf, variableOf } from "../../../core/fields.ts";
import { valuesOf } from "../../../core/settings.ts";
import type { Values } from "./types.ts";

export interface Draft {
  /** What each setting would be. Undefined when it is invalid, or empty with no default. */
  values: Values;
  shown: string[];
  faulty: string[];
  /** `undefined` empties a setting. Never holds the secret. */
  changes: Values;
  /** By field. */
  secrets: Record<string, {
    variable: string;
    /** As typed. */
    value?: string;
    /** The variables whose keys would otherwise go to an endpoint that they were not saved for. */
    moved: string[];
    removed: boolean;
  }>;
}

/** An edit is what the user typed or picked; a secret's `null` asks for its removal. */
export function draftOf(fields: Fields, saved: Values, edits: Values): Draft {
  const entries = Object.entries(fields);
  const merged = { ...saved, ...edits };
  const [before, values] = [valuesOf(fields, saved), valuesOf(fields, merged)];
  const draft: Draft = { values, shown: [], faulty: [], changes: {}, secrets: {} };

  const steering = secretsOf(fields).flatMap(([, field]) => field.boundTo);
  // Choosing again passes through the default, which must not happen to a key's endpoint.
  const isRepeatable = (key: string, field: Field): boolean => isListed(field) && !steering.includes(key);

  for (const [key, field] of entries) {
    const { shownWhen } = field;
    const applies = !shownWhen || shownWhen.is.includes(values[shownWhen.key] as string);
    // A faulty saved value stops the plugin, so it must be within reach even where it does not apply.
    const wasFaulty = isFaulty(field, saved[key]);
    if (!applies && !wasFaulty) continue;
    draft.shown.push(key);
    if (isFaulty(field, merged[key])) draft.faulty.push(key);
    if (field.kind === "secret") {
      const moved = keysToDrop(field, before, values);
      const value = values[key] as string | undefined;
      draft.secrets[key] = { variable: variableOf(field, values), value, moved, removed: edits[key] === null };
    } else if (key in edits && (wasFaulty || differs(before[key], values[key]) || isRepeatable(key, field))) {
      draft.changes[key] = isBlank(edits[key]) ? undefined : values[key];
    }
  }
  return draft;
}

/** A choice whose options need explaining is a list, in which picking the saved option again counts as choosing it. */
export function isListed(field: Field): boolean {
  return field.kind === "choice" && Object.values(field.options).some(({ hint }) => hint);
}

export function differs(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) !== JSON.stringify(b);
}

function isFaulty(field: Field, raw: unknown): boolean {
  return !isBlank(raw) && readField(field, raw) === undefined;
}
