import { join } from "node:path";
import { writeFolder } from "../../src/lib/generated.ts";
import { buildPlugin } from "../../src/release/bundle.ts";
import { ROOT } from "../../.ci/setup.mjs";

let building;

/** Builds test/fixture as the build does a plugin, into the sandbox. */
export async function buildFixture(box) {
  const { files } = await (building ??= buildPlugin(join(ROOT, "test/fixture")));
  const dist = join(box.root, "dist");
  writeFolder(join(dist, "greeter"), files);
  return { dist, file: join(dist, "greeter/greeter.mjs") };
}
