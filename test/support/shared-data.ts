// Outside test data lives beside the checkout and is never committed.
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { testUnless } from "./platform.ts";

/** Registers `body(path)` as a test, or says that it is skipped when the data is absent. */
export function testWithData(test, name, file, body) {
  const path = fileURLToPath(new URL(`../../../shared/data/${file}`, import.meta.url));
  testUnless(test, !existsSync(path), `needs ../shared/data/${file}`)(name, () => body(path));
}
