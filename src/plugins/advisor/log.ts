// `log`: the records as a table or as JSON.

import { basename } from "node:path";
import { rounded } from "../../core/models.ts";
import type { OptionValues } from "../../core/command.ts";
import { PluginError, UsageError } from "../../lib/errors.ts";
import { clip, counted, visible } from "../../lib/text.ts";
import { type Entry, entryOf, list, type Listing } from "./listing.ts";
import { type ConsultationRecord, DAY_MS, readRecord } from "./records.ts";

const NEWEST = 50;
const UNIT_MS = { m: 60_000, h: 3_600_000, d: DAY_MS, w: 7 * DAY_MS };

export function log(id: string | undefined, { json, since, all }: OptionValues, dataDirs: string[]): string {
  if (id) {
    const record = find(id, dataDirs);
    const [entry, request, advice] = [entryOf(record), record.text, record.result.text];
    if (json) return toJson({ ...entry, request, advice });
    // A record holds models' text, which must not steer the terminal.
    return visible(`${toJson(entry)}\n\n# Request\n\n${request}\n\n# Advice\n\n${advice || "(none)"}`);
  }
  const from = typeof since === "string" ? timeOf(since) : undefined;
  const listing = list(dataDirs, from ?? -Infinity, all || from !== undefined ? Infinity : NEWEST);
  return json ? toJson(listing) : visible(tableOf(listing) || `No consultations in ${dataDirs.join(" or ")}.`);
}

function find(id: string, dataDirs: string[]): ConsultationRecord {
  const record = dataDirs.map((dataDir) => readRecord(dataDir, id)).find((record) => typeof record === "object");
  if (record) return record;
  throw new PluginError("unknown_request", "There is no readable record with that id. Run log to list them.");
}

function timeOf(since: string): number {
  const [, count, unit] = /^(\d+)([mhdw])$/.exec(since) ?? [];
  if (unit) return Date.now() - Number(count) * UNIT_MS[unit as keyof typeof UNIT_MS];
  // `Date.parse` alone makes a year of any number.
  const time = /^\d{4}-\d\d-\d\d/.test(since) ? Date.parse(since) : NaN;
  if (Number.isNaN(time)) throw new UsageError("--since takes an age (30m, 12h, 7d, 2w) or a date (2027-01-31).");
  return time;
}

const COLUMNS: Record<string, (entry: Entry) => string | number | undefined> = {
  "Time": ({ created }) => created.replace(/\.\d+Z$/, "Z"),
  "Id": ({ request_id }) => request_id,
  "Status": ({ status }) => status,
  "Mode": ({ approval }) => approval?.mode,
  "By": ({ approval }) => approval?.by,
  "Model": ({ model }) => model,
  "In": ({ usage }) => usage?.input_tokens,
  "Out": ({ usage }) => usage?.output_tokens,
  "Cost": ({ usage }) => usage?.cost && rounded(usage.cost),
  "Seconds": ({ duration_ms }) => duration_ms === undefined ? undefined : (duration_ms / 1000).toFixed(1),
  "Harness": ({ harness }) => harness,
  "Project": ({ project }) => project && basename(project),
  "Question": ({ question }) => clip(question, 60),
};

function tableOf({ consultations, totals, older, unreadable }: Listing): string {
  const faults = unreadable.map((path) => `unreadable: ${path}`);
  if (consultations.length === 0) return faults.join("\n");
  const cellsOf = (entry: Entry): string[] =>
    Object.values(COLUMNS).map((cell) => String(cell(entry) ?? "-").replace(/\s+/g, " "));
  const rows = [Object.keys(COLUMNS), ...consultations.map(cellsOf)];
  const widths = rows.reduce((most, row) => row.map((cell, n) => Math.max(cell.length, most[n] ?? 0)), [0]);
  return [
    ...rows.map((row) => row.map((cell, n) => cell.padEnd(widths[n]!)).join("  ").trimEnd()),
    ...faults,
    `Total: ${counted(totals.consultations, "consultation")}, ${totals.answered} answered, ` +
    `${totals.input_tokens} tokens in and ${totals.output_tokens} out.`,
    ...Object.entries(totals.cost_by_endpoint).map(([endpoint, cost]) => `Cost reported by ${endpoint}: ${cost}`),
    ...(older > 0 ? [`Not shown or counted: ${older} older. Add --since 7d, or --all.`] : []),
  ].join("\n");
}

/** Escapes what a terminal would obey and JSON leaves alone. */
function toJson(value: object): string {
  return JSON.stringify(value, null, 2).replace(
    /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
