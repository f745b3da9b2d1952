// `log [id]`: lists the consultations of every harness, or shows one.

import { existsSync, readdirSync } from "node:fs";
import { PluginError } from "../../lib/errors.ts";
import { clip, visible } from "../../lib/text.ts";
import { type ConsultationRecord, readRecord, recordPath, recordsFolder } from "./records.ts";

export function log(id: string | undefined, dataDirs: string[]): string {
  // A record holds models' text, which must not steer the terminal.
  return visible(id ? show(id, dataDirs) : list(dataDirs));
}

function list(dataDirs: string[]): string {
  const rows = dataDirs.filter((dataDir) => existsSync(recordsFolder(dataDir))).flatMap((dataDir) =>
    readdirSync(recordsFolder(dataDir)).filter((name) => name.endsWith(".json")).flatMap((name) => {
      const id = name.replace(".json", "");
      const record = readRecord(dataDir, id);
      if (record === "unreadable") return `unreadable: ${recordPath(dataDir, id)}`;
      return record ? rowOf(record) : [];
    })
  );
  return rows.sort().join("\n") || `No consultations in ${dataDirs.join(" or ")}.`;
}

function rowOf({ created, text, result }: ConsultationRecord): string {
  const question = [...text.matchAll(/^## Question\n`+\n(.*)/gm)].at(-1)?.[1] ?? "";
  return [created, result.request_id, result.status, result.approval?.mode, result.model, clip(question, 60)].join(
    "  ",
  );
}

function show(id: string, dataDirs: string[]): string {
  const record = dataDirs.map((dataDir) => readRecord(dataDir, id)).find((record) => typeof record === "object");
  if (!record) {
    throw new PluginError("unknown_request", "There is no readable record with that id. Run log to list them.");
  }
  const { created, endpoint, text: request, result: { text: advice, ...result } } = record;
  return `${JSON.stringify({ created, endpoint, ...result }, null, 2)}\n\n# Request\n\n${request}\n\n# Advice\n\n${
    advice || "(none)"
  }`;
}
