import * as assert from "uvu/assert";
import { targets } from "../../../src/harnesses/dsh/setup/install.ts";
import structuredOutput from "../../../src/plugins/structured-output/index.ts";
import { builtFile } from "../../support/sandbox.ts";
import { suite } from "../../support/suite.ts";

suite("the steps after installing into DSH", (test) => {
  test("lead to the switch without which a command is chat", () => {
    const [web] = targets(structuredOutput, { path: builtFile("structured-output") }, {});
    for (const [version, place] of [["0.1.0", "Settings → Plugins"], ["0.2.0", "the sidebar's Plugins"]]) {
      assert.is(
        web.nextSteps(version).at(-1),
        `Switch on an agent preset in ${place} → Structured output. Until then, /json-schema goes to the model as chat.`,
      );
    }
  });
});
