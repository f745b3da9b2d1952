// Runs the test files side by side: `run.ts <unit|hosts|all> [part of a name]`.
import { spawn } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { stripVTControlCharacters } from "node:util";
import { tryParse } from "../src/lib/json.ts";
import { install } from "./support/hosts.ts";
import { ROOT } from "../.ci/setup.mjs";

const [group, filter = ""] = process.argv.slice(2);
const VERSIONS = process.env.TRIPOD_DSH_VERSION ? [process.env.TRIPOD_DSH_VERSION] : ["0.2", "0.1"];

function filesIn(folder) {
  return readdirSync(join(ROOT, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return entry.name === "node_modules" ? [] : filesIn(path);
    return path.endsWith(".test.ts") ? path : [];
  });
}

/** A host test's name says what it needs. Those of DSH run once on each version. */
function hostJobsOf(file) {
  if (group === "unit" || !file.startsWith("test/hosts/")) return [];
  if (file.includes("upgrade")) return { file, needs: ["DSH 0.1", "DSH 0.2"] };
  if (!/dsh|browser/.test(file)) return { file, needs: ["packages", "Node 22+"] };
  return VERSIONS.map((version) => ({
    file,
    version,
    needs: [`DSH ${version}`, ...file.includes("browser") ? ["Chromium"] : []],
    // Without it only the tests of programs are skipped.
    likes: version === "0.1" ? [] : ["bubblewrap"],
  }));
}

/** These take long enough to hold up their folder. */
const SLOW = /(schema\/properties|conformance)\.test/;

/** The unit tests of a folder share a process, since starting one costs more than most of them do. */
function unitJobsOf(files) {
  const jobs = new Map();
  for (const file of files.filter((file) => group !== "hosts" && !file.startsWith("test/hosts/"))) {
    const name = SLOW.test(file) ? file : `${/^test(\/(plugins\/)?[^/]+(?=\/))?/.exec(file)[0]}/`;
    jobs.set(name, { file: name, files: [...jobs.get(name)?.files ?? [], file], needs: [] });
  }
  return [...jobs.values()];
}

/** A file that hangs must not hold up the rest. */
const MAX_FILE_MS = 5 * 60_000;

const CACHE = join(ROOT, ".cache/tests");
const DURATIONS = join(CACHE, "durations.json");
mkdirSync(CACHE, { recursive: true });
/** How long each job took when it last ran. */
const durations = existsSync(DURATIONS) && tryParse(readFileSync(DURATIONS, "utf8")) || {};
const nameOf = ({ file, version }) => `${file}${version ? ` on DSH ${version}` : ""}`;
const expectedMs = (job) =>
  durations[nameOf(job)] ?? job.needs.reduce((ms, host) => ms + (host.startsWith("DSH") ? 25_000 : 10_000), 1000);

const totals = { passed: 0, failed: 0, skipped: 0 };

async function run({ file, files = [file], version }) {
  const started = Date.now();
  const env = { ...process.env, TRIPOD_TEST_CACHE: CACHE, ...(version && { TRIPOD_DSH_VERSION: version }) };
  const child = spawn(process.execPath, ["--import", "tsx", "test/support/run-files.ts", ...files], {
    cwd: ROOT,
    env,
    stdio: ["ignore", "pipe", "pipe"],
    timeout: MAX_FILE_MS,
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", (text) => output += text);
  const code = await new Promise((done) => child.on("close", done));
  const text = stripVTControlCharacters(output);
  const [total, passed] = ["Total", "Passed"].map((word) =>
    Number(new RegExp(`${word}: +(\\d+)`).exec(text)?.[1] ?? 0)
  );
  const skips = text.match(/(Skipped "|SKIPPED: ).*/g) ?? [];
  const failed = total - passed || Number(code !== 0 || total + skips.length === 0);
  totals.passed += passed;
  totals.failed += failed;
  totals.skipped += skips.length;
  const name = nameOf({ file, version });
  durations[name] = Date.now() - started;
  console.log(`${failed ? "FAIL" : "ok  "}  ${name}: ${passed} in ${(durations[name] / 1000).toFixed(1)} s`);
  for (const line of failed ? [text] : skips) console.log(`      ${line}`);
}

const chosen = filesIn("test").filter((file) => file.includes(filter));
const jobs = [...chosen.flatMap(hostJobsOf), ...unitJobsOf(chosen)];
const wanted = new Set(jobs.flatMap(({ needs, likes = [] }) => [...needs, ...likes]));
const missing = new Map([...wanted].map((host) => [host, install(host)]).filter(([, cause]) => cause));
// The slow ones first, so that no core waits for the last of them.
const queue = jobs.filter(({ needs }) => !needs.some((host) => missing.has(host)))
  .sort((a, b) => expectedMs(b) - expectedMs(a));
totals.skipped += jobs.length - queue.length;

// More than there are cores, since the tests spend much of their time waiting. Hosts time out if crowded.
await Promise.all(Array.from({ length: availableParallelism() + (group === "unit" ? 2 : 1) }, async () => {
  while (queue.length > 0) await run(queue.shift());
}));
writeFileSync(DURATIONS, JSON.stringify(durations));

for (const [host, cause] of missing) console.log(`Not tested with ${host}: ${cause}.`);
console.log(`${totals.passed} passed, ${totals.failed} failed, ${totals.skipped} skipped`);
process.exitCode = totals.failed > 0 || (missing.size > 0 && process.env.TRIPOD_REQUIRE_HOSTS) ? 1 : 0;
