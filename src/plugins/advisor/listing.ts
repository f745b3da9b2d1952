// What the records of every harness say, as entries with their totals.

import { statSync } from "node:fs";
import { rounded } from "../../core/models.ts";
import { type ConsultationRecord, isUnderWay, readRecord, recordIds, recordPath } from "./records.ts";

/** A record with its result's fields beside its own, and without the two long texts. */
export type Entry = ReturnType<typeof entryOf>;

export interface Listing {
  consultations: Entry[];
  totals: ReturnType<typeof totalsOf>;
  /** How many older records were left out. */
  older: number;
  unreadable: string[];
}

/** Opens only the files that it may list: none was last written before its record was created. */
export function list(dataDirs: string[], from: number, most: number): Listing {
  const files = dataDirs.flatMap((dataDir) =>
    recordIds(dataDir).map((id) => {
      const written = statSync(recordPath(dataDir, id), { throwIfNoEntry: false })?.mtimeMs ?? 0;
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

export function entryOf(record: ConsultationRecord) {
  const { created, harness, project, endpoint, duration_ms, stage, text } = record;
  const { text: _advice, ...result } = record.result;
  const question = [...text.matchAll(/^## Question\n`+\n(.*)/gm)].at(-1)?.[1] ?? "";
  // The stored result is what stays true if the process dies.
  const open = isUnderWay(record) && {
    status: "waiting",
    message: stage === "deciding" ? "It is waiting for approval." : "It was sent, and is waiting for the advice.",
  };
  return { created, harness, project, endpoint, duration_ms, question, ...result, ...open };
}

function totalsOf(entries: Entry[]) {
  const sum = (values: (number | undefined)[]): number => values.reduce<number>((sum, value) => sum + (value ?? 0), 0);
  // The reviewer's tokens are paid for too.
  const usages = entries.flatMap(({ endpoint, usage, approval }) =>
    [usage, approval?.reviewer?.usage].map((usage) => ({ ...usage, endpoint }))
  );
  // No service names its currency, so only one service's costs add up.
  const costs = new Map<string, number>();
  for (const { endpoint, cost } of usages) {
    if (typeof cost === "number") costs.set(endpoint, rounded(cost + (costs.get(endpoint) ?? 0)));
  }
  return {
    consultations: entries.length,
    answered: entries.filter(({ status }) => status === "ok").length,
    input_tokens: sum(usages.map(({ input_tokens }) => input_tokens)),
    output_tokens: sum(usages.map(({ output_tokens }) => output_tokens)),
    cost_by_endpoint: Object.fromEntries(costs),
    duration_ms: sum(entries.map(({ duration_ms }) => duration_ms)),
  };
}
