// A diff as evidence. Both versions of each file are masked whole, and only then cut into hunks.

import { lstatSync } from "node:fs";
import { join } from "node:path";
import { hasCode } from "../../lib/files.ts";
import { type Change, changesSince } from "../../lib/git/changes.ts";
import { openGit } from "../../lib/git/run.ts";
import type { Door, MaskedLine } from "../door.ts";
import { WHOLE } from "./excerpt.ts";
import { MAX_FILES, readFile } from "./files.ts";
import type { Gathering } from "./gathering.ts";

const CONTEXT_LINES = 3;

export async function addDiff(revision: string | undefined, into: Gathering): Promise<void> {
  const { call, workspace } = into;
  const [changes, untracked] = await changesSince(revision, await openGit(workspace, call.env, call.signal));
  const count = changes.length + untracked.length;
  if (count === 0) throw new Error("nothing has changed");
  if (count > MAX_FILES) throw new Error(`over ${MAX_FILES} files have changed`);

  for (const change of changes) {
    await into.admitOrNote(change.paths, async () => {
      // Git read it, so the harness has not yet had its say.
      for (const path of change.paths) await call.reader?.file(path, 1, 1).catch(unlessDeleted);
      into.addHeading(change.header);
      into.add(hunksOf(change, into.door));
    });
  }
  for (const path of untracked) {
    await into.admitOrNote([path], async () => {
      if (!lstatSync(join(workspace, path)).isFile()) throw new Error("it is not a regular file");
      const { lines } = await readFile(path, WHOLE, into);
      into.addHeading(`diff --git a/${path} b/${path}\n--- /dev/null\n+++ b/${path}\n@@ -0,0 +1,${lines.length} @@`);
      into.add(lines.map((line) => ({ ...line, text: `+${line.text}` })));
    });
  }
  if (into.leftOut.length === count) throw new Error(`none of its files can be sent (${into.leftOut[0]})`);
}

function unlessDeleted(error: unknown): void {
  if (!hasCode(error, "ENOENT")) throw error;
}

function hunksOf({ lines }: Change, door: Door): MaskedLine[] {
  const versionWith = (signs: string): (index: number) => MaskedLine =>
    door.lines(lines.filter((line) => signs.includes(line.charAt(0))).map((line) => `${line.slice(1)}\n`).join(""));
  const [oldLine, newLine] = [versionWith(" -"), versionWith(" +")];
  const hunks: { oldStart: number; newStart: number; rows: MaskedLine[] }[] = [];
  let [oldAt, newAt, lastShown] = [0, 0, -Infinity];

  for (const [index, line] of lines.entries()) {
    const sign = line.charAt(0);
    const nearby = lines.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1);
    if (nearby.some((one) => /^[+-]/.test(one))) {
      if (index > lastShown + 1) hunks.push({ oldStart: oldAt, newStart: newAt, rows: [] });
      // An unchanged line is masked if either version says so, as when its label is what changed.
      const isOld = sign === "-" || (sign === " " && oldLine(oldAt).masked.length > newLine(newAt).masked.length);
      const { text, masked } = isOld ? oldLine(oldAt) : newLine(newAt);
      hunks.at(-1)?.rows.push(sign === "\\" ? { text: line, masked: [] } : { text: sign + text, masked });
      lastShown = index;
    }
    if (" -".includes(sign)) oldAt++;
    if (" +".includes(sign)) newAt++;
  }
  return hunks.flatMap(({ oldStart, newStart, rows }) => [
    { text: `@@ -${extentOf(oldStart, rows, " -")} +${extentOf(newStart, rows, " +")} @@`, masked: [] },
    ...rows,
  ]);
}

function extentOf(start: number, rows: MaskedLine[], signs: string): string {
  const count = rows.filter(({ text }) => signs.includes(text.charAt(0))).length;
  return `${count === 0 ? start : start + 1},${count}`;
}
