// Any plugin's turn hooks, in real DSH.
import * as assert from "uvu/assert";
import { dsh } from "../support/dsh.ts";
import { buildFixture } from "../support/fixture.ts";
import { modelServer } from "../support/model-server.ts";
import { sandbox } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

suite("turn hooks in DSH", (test) => {
  test("deliver the plugin's own words at the start and the end", async () => {
    const [box, model] = [sandbox(), await modelServer(["Hello.", "Goodbye."])];
    const { file } = await buildFixture(box);
    const { stdout } = await dsh(box, model, [{ id: "tripod-greeter", name: file }]).headless("Hi you");
    assert.match(model.requests[0].text, "Greet whoever wrote 6 letters.");
    assert.match(model.requests[1].text, "Say goodbye too.");
    assert.is(stdout, "Goodbye.\n");
  });
});
