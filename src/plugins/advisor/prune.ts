// `prune`, over the records of every harness.

import { UsageError } from "../../lib/errors.ts";
import { removeFile } from "../../lib/files.ts";
import { counted } from "../../lib/text.ts";
import { DAY_MS, discardLeftovers, isUnderWay, readRecord, recordIds, recordPath } from "./records.ts";

export function prune(days: string, dataDirs: string[]): string {
  if (!/^\d+$/.test(days)) throw new UsageError("Give a whole number of days to keep, as in: prune 30.");
  const cutoff = Date.now() - Number(days) * DAY_MS;
  let deleted = 0;
  const unreadable: string[] = [];
  for (const dataDir of dataDirs) {
    discardLeftovers(dataDir);
    for (const id of recordIds(dataDir)) {
      const record = readRecord(dataDir, id);
      if (record === "unreadable") unreadable.push(`Kept, since it cannot be read: ${recordPath(dataDir, id)}`);
      if (typeof record !== "object" || Date.parse(record.created) >= cutoff || isUnderWay(record)) continue;
      removeFile(recordPath(dataDir, id));
      deleted++;
    }
  }
  const summary = `Deleted ${counted(deleted, "record")} older than ${counted(Number(days), "day")}.`;
  return [summary, ...unreadable].join("\n");
}
