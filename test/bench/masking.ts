// How often masking touches ordinary files: `tsx test/bench/masking.ts [--list] [--every <n>] [--from <n>] <folder>…`.
// `--every` takes one file in n, by a hash of its path, and `--from` says which: so tuning and measuring can use
// different files. `--list` prints the first line that was altered or reported in each.
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { parseArgs } from "node:util";
import { Door } from "../../src/core/door.ts";
import { readText } from "../../src/lib/files.ts";
import { maskAuthors, maskPersonalData } from "../../src/lib/redact/index.ts";
import { printTable } from "./measure.ts";

/** What the advisor takes by default. */
const MAX_BYTES = 128 * 1024;
const SOURCE_OR_DOCS =
  /\.(?:[cm]?[jt]sx?|py|p[lm]|pod|rb|go|rs|java|[ch]|[ch]pp|sh|css|html|md|rst|txt|json|ya?ml|toml)$|\/(?:README|LICENSE|copyright)$/;

const { values, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: {
    list: { type: "boolean" },
    every: { type: "string", default: "1" },
    from: { type: "string", default: "0" },
  },
});

function* textsIn(root, folder = root) {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) yield* textsIn(root, path);
    if (!entry.isFile() || !SOURCE_OR_DOCS.test(path)) continue;
    const lot = createHash("sha1").update(relative(root, path)).digest().readUInt32BE();
    if (lot % Number(values.every) !== Number(values.from)) continue;
    try {
      yield [path, readText(path, MAX_BYTES)];
    } catch {
      // Too large or not text, so no evidence either.
    }
  }
}

function show(what, path, text, masked) {
  let at = 0;
  while (at < text.length && text[at] === masked[at]) at++;
  console.log(`${what} ${path.slice(-40)}: ${JSON.stringify(text.slice(Math.max(0, at - 60), at + 40))}`);
}

const door = new Door();
const total = { files: 0, credentials: 0, stopped: 0 };
const rowOf = (
  name,
  { files, credentials, stopped },
) => [name, files, ...[credentials, stopped].map((count) => `${count} (${(100 * count / files).toFixed(2)}%)`)];
const rows = folders.map((folder) => {
  const counts = { files: 0, credentials: 0, stopped: 0 };
  for (const [path, text] of textsIn(folder)) {
    door.masked.clear();
    const masked = door.text(text);
    const credited = maskAuthors(masked).value;
    const personal = maskPersonalData(credited);
    counts.files++;
    if (door.masked.size > 0) counts.credentials++;
    if (door.masked.size + personal.found.length > 0) counts.stopped++;
    if (values.list && door.masked.size > 0) show("credential", path, text, masked);
    if (values.list && personal.found.length > 0) show(personal.found[0], path, credited, personal.value);
  }
  for (const name of Object.keys(total)) total[name] += counts[name];
  return rowOf(folder, counts);
});
printTable("Ordinary files", ["Folder", "Files", "With a credential mask", "Stop automatic approval"], [
  ...rows,
  rowOf("All", total),
]);
