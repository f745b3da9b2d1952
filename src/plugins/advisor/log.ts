// `log` and `prune`, over the records of every harness.

import { statSync } from "node:fs";
import { basename } from "node:path";
import type { OptionValues } from "../../core/command.ts";
import { PluginError, UsageError } from "../../lib/errors.ts";
import { removeFile } from "../../lib/files.ts";
import { clip, visible } from "../../lib/text.ts";
import { type ConsultationRecord, isUnderWay, previewPath, readRecord, recordIds, recordPath } from "./records.ts";

const NEWEST = 50;
const UNIT_MS = { m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

/** A record with its result's fields beside its own, and without the two long texts. */
type Entry = ReturnType<typeof entryOf>;

interface Listing {
  consultations: Entry[];
  totals: ReturnType<typeof totalsOf>;
  /** How many older records were left out. */
  older: number;
  unreadable: string[];
}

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

export function prune(days: string, dataDirs: string[]): string {
  if (!/^\d+$/.test(days)) throw new UsageError("Give a whole number of days to keep, as in: prune 30.");
  const cutoff = Date.now() - Number(days) * UNIT_MS.d;
  let deleted = 0;
  const unreadable: string[] = [];
  for (const dataDir of dataDirs) {
    for (const id of recordIds(dataDir)) {
      const record = readRecord(dataDir, id);
      if (record === "unreadable") unreadable.push(`Kept, since it cannot be read: ${recordPath(dataDir, id)}`);
      if (typeof record !== "object" || !(Date.parse(record.created) < cutoff) || isUnderWay(record)) continue;
      removeFile(previewPath(dataDir, id));
      removeFile(recordPath(dataDir, id));
      deleted++;
    }
  }
  return [`Deleted ${counted(deleted, "record")} older than ${counted(Number(days), "day")}.`, ...unreadable].join(
    "\n",
  );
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

/** Opens only the files that it may list: none was last written before its record was created. */
function list(dataDirs: string[], from: number, most: number): Listing {
  const files = dataDirs.flatMap((dataDir) =>
    recordIds(dataDir).map((id) => {
      const written = statSync(recordPath(dataDir, id), { throwIfNoEntry: false })?.mtimeMs ??
        0;
      return { dataDir, id, written };
    })
  ).filter(({ written }) => written >= from).sort((a, b) => b.written - a.written);
  const consultations: Entry[] = [];
  const unreadable: string[] = [];
  for (const { dataDir, id } of files.slice(0, most)) {
    const record = readRecord(dataDir, id);
    if (record === "unreadable") unreadable.push(recordPath(dataDir, id));
    else if (record && Date.parse(record.created) >= from) consultations.push(entryOf(record));
  }
  consultations.sort((a, b) => Date.parse(a.created) - Date.parse(b.created));
  return { consultations, totals: totalsOf(consultations), older: Math.max(0, files.length - most), unreadable };
}

function entryOf(record: ConsultationRecord) {
  const {
    created,
    harness,
    project,
    endpoint,
    duration_ms,
    stage,
    text,
    result: { text: _advice, ...result },
  } = record;
  const question = [...text.matchAll(/^## Question\n`+\n(.*)/gm)].at(-1)?.[1] ??
    "";
  // The stored result is what stays true if the process dies.
  const open = isUnderWay(record) && {
    status: "waiting",
    message: stage === "deciding" ? "It is waiting for approval." : "It was sent, and is waiting for the advice.",
  };
  return { created, harness, project, endpoint, duration_ms, question, ...result, ...open };
}

/** The reviewer's tokens are paid for too. */
function totalsOf(entries: Entry[]) {
  const usages = entries.flatMap(({ usage, approval }) => [usage, approval?.reviewer?.usage]);
  const sum = (values: (number | undefined)[]): number => values.reduce<number>((sum, value) => sum + (value ?? 0), 0);
  const costs = usages.flatMap((usage) => usage?.cost ?? []);
  return {
    consultations: entries.length,
    answered: entries.filter(({ status }) => status === "ok").length,
    input_tokens: sum(usages.map((usage) => usage?.input_tokens)),
    output_tokens: sum(usages.map((usage) => usage?.output_tokens)),
    cost: costs.length > 0 ? rounded(sum(costs)) : undefined,
    duration_ms: sum(entries.map(({ duration_ms }) => duration_ms)),
  };
}

/** Without the noise that adding fractions leaves. */
function rounded(cost: number): number {
  return Number(cost.toPrecision(12));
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
    `${totals.input_tokens} tokens in and ${totals.output_tokens} out` +
    `${totals.cost === undefined ? "" : `, at a reported cost of ${totals.cost}`}.`,
    ...(older > 0 ? [`Not shown or counted: ${older} older. Add --since 7d, or --all.`] : []),
  ].join("\n");
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Escapes what a terminal would obey and JSON leaves alone. */
function toJson(value: object): string {
  return JSON.stringify(value, null, 2).replace(
    /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
