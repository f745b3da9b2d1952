// `npm run bench [part…]`: measures the built files beside their peers, and prints Markdown tables.
import { cpus } from "node:os";
import process from "node:process";
import "./install.ts";
import { RUNTIMES } from "../support/runtimes.ts";
import { cleanUp } from "../support/sandbox.ts";
import { benchAsk } from "./ask.ts";
import { benchLargeAnswers, benchScaling, benchSlowLink, benchWarmCall } from "./calls.ts";
import { benchBulk } from "./bulk.ts";
import { benchInterfaces } from "./interfaces.ts";
import { printTable } from "./measure.ts";
import { benchDefinitions, benchDshBoot, benchFirstCall, benchServerStart, benchValidation } from "./start-up.ts";

// The Node that DSH runs on, and Deno.
const runtimes = Object.entries(RUNTIMES).slice(-2);

async function onEach(bench) {
  const rows = [];
  for (const runtime of runtimes) rows.push(...await bench(...runtime));
  return rows;
}

const PARTS = {
  start: () => onEach(benchServerStart),
  first: () => onEach(benchFirstCall),
  ask: benchAsk,
  boot: benchDshBoot,
  // Mostly waiting, so the runtimes can share the minute.
  link: async () => (await Promise.all(runtimes.map((runtime) => benchSlowLink(...runtime)))).flat(),
  warm: () => onEach(benchWarmCall),
  validate: () => onEach(benchValidation),
  scale: () => benchScaling(runtimes[0][1]),
  answers: () => benchLargeAnswers(runtimes[0][1]),
  bulk: () => benchBulk(runtimes[0][1]),
  bytes: () => benchDefinitions(runtimes[0][1]),
  interfaces: () => benchInterfaces(Object.fromEntries(runtimes)),
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (wanted.some((part) => !(part in PARTS))) throw new Error(`The parts are: ${Object.keys(PARTS).join(", ")}`);
console.log(`${cpus().length} × ${cpus()[0].model}, ${process.platform}`);
const rows = [];
for (const part of wanted) {
  console.error(`Measuring ${part}…`);
  rows.push(...await PARTS[part]() ?? []);
  await cleanUp();
}
if (rows.length > 0) printTable("Targets", ["Measure", "Tripod", "Against", "Target", "Result"], rows);
