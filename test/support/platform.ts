// Tests that one system cannot run, and faults of other systems injected into a process.
import process from "node:process";

export const IS_WINDOWS = process.platform === "win32";

/** `test`, or where `lacks` holds, a stand-in that says which test it skips and why. */
export function testUnless(test, lacks, reason) {
  if (!lacks) return test;
  return (name) => {
    console.log(`SKIPPED: ${name} (${reason})`);
    test.skip(name, () => {});
  };
}

/** Variables that make Node run `code`, with `fs` at hand, before its program. */
export function preloading(box, code) {
  const path = box.write("preload.cjs", `const fs = require("node:fs");\n${code}`, box.root);
  return { NODE_OPTIONS: `--require ${JSON.stringify(path)}` };
}
