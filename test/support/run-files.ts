// Runs the test files that are named, in this process.
import { resolve } from "node:path";
import process from "node:process";
import { run } from "uvu/run";

await run(process.argv.slice(2).map((name) => ({ name, file: resolve(name) })));
