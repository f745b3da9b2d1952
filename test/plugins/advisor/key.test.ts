import * as assert from "uvu/assert";
import { environmentOf } from "../../../src/core/plugin.ts";
import plugin from "../../../src/plugins/advisor/index.ts";
import { advisor } from "../../support/advisor.ts";
import { modelServer } from "../../support/model-server.ts";
import { suite } from "../../support/suite.ts";

suite("the advisor's key", (test) => {
  test("goes to an address from the environment, and does not follow an edited setting", async () => {
    const { ask, env, settings, model } = await advisor({ baseUrl: "", model: "" }, { answer: "send" });
    Object.assign(env, { ADVISOR_BASE_URL: model.url, ADVISOR_MODEL: "big", ADVISOR_PROTOCOL: "openai" });
    assert.equal(Object.keys(env).filter((name) => !environmentOf(plugin).includes(name)), []);
    assert.is((await ask()).status, "ok");

    const other = await modelServer();
    settings.baseUrl = other.url;
    assert.match(JSON.stringify(await ask()), `so it is not sent to ${other.url}`);
    assert.is(other.requests.length, 0);
  });
});
