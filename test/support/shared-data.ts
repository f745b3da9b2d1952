// Outside test data lives beside the checkout and is never committed.
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** Registers `body(path)` as a test, or says that it is skipped when the data is absent. */
export function testWithData(test, name, file, body) {
  const path = fileURLToPath(new URL(`../../../shared/data/${file}`, import.meta.url));
  if (existsSync(path)) return test(name, () => body(path));
  console.log(`SKIPPED: ${name} (needs ../shared/data/${file})`);
  test.skip(name, () => {});
}
