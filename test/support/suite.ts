import { suite as uvuSuite } from "uvu";
import { cleanUp } from "./sandbox.ts";

/** A uvu suite that cleans up after each test and runs itself, since a forgotten `run()` would pass silently. */
export function suite(name, define) {
  const test = uvuSuite(name);
  test.after.each(cleanUp);
  define(test);
  test.run();
}
