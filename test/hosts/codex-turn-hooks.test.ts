// Any plugin's turn hooks, in real Codex.
import * as assert from "uvu/assert";
import { codex } from "../support/codex.ts";
import { buildFixture } from "../support/fixture.ts";
import { modelServer } from "../support/model-server.ts";
import { sandbox } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

suite("turn hooks in Codex", (test) => {
  test("deliver the plugin's own words at the start and the end", async () => {
    const [box, model] = [sandbox(), await modelServer(["Hello.", "Goodbye."])];
    const host = codex(box, model);
    await host.install(["greeter"], (await buildFixture(box)).dist);
    const { stdout } = await host.exec("Hi you", {}, ["--dangerously-bypass-hook-trust"]);
    assert.match(model.requests[0].text, "Greet whoever wrote 6 letters.");
    assert.match(model.requests[1].text, "Say goodbye too.");
    assert.is(stdout, "Goodbye.\n");
  });
});
