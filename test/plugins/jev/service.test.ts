import { mock } from "node:test";
import * as assert from "uvu/assert";
import plugin from "../../../src/plugins/jev/index.ts";
import { inProcess } from "../../support/in-process.ts";
import { JEV_KEY, jevEnv, jevServer } from "../../support/jev-server.ts";
import { listen, sendJson } from "../../support/server.ts";
import { suite } from "../../support/suite.ts";

const status = (options) => inProcess(plugin, options).call("jev_status");
const check = (server, overrides) =>
  inProcess(plugin, { env: jevEnv(server) }).call("jev_check_connection", {}, overrides);
const answering = (code, body, headers) => listen((_request, response) => sendJson(response, code, body, headers));

suite("Jev's route", (test) => {
  test("each provider has its own endpoint, model and key", async () => {
    const env = { TYPESAFE_API_KEY: "one", TYPESAFE_BASE_URL: "https://own.example", OPENROUTER_API_KEY: "two" };
    const describe = async (provider) => {
      const { endpoint, model, key, configured } = await status({ settings: { provider }, env });
      return [endpoint, model, key.source, configured];
    };
    assert.equal(await describe("typesafe"), [
      "https://own.example/v1/systemone",
      "jev-latest",
      "TYPESAFE_API_KEY",
      true,
    ]);
    assert.equal(await describe("openrouter"), [
      "https://openrouter.ai/api/v1/systemone",
      "~typesafe/jev-latest",
      "OPENROUTER_API_KEY",
      true,
    ]);
    assert.equal(await describe("vercel"), [
      "https://ai-gateway.vercel.sh/typesafe/v1/systemone",
      "typesafe-ai/jev",
      undefined,
      false,
    ]);
  });

  test("status is local, and says that configured is not verified", async () => {
    const jev = await jevServer();
    const result = await status({ env: jevEnv(jev) });
    assert.match(result.note, "does not mean verified");
    assert.equal([JSON.stringify(result).includes(JEV_KEY), jev.requests.length], [false, 0]);
  });

  test("a self-hosted server needs no key, gets no other's, and takes its URL in any form", async () => {
    const jev = await jevServer({ key: null });
    for (const ending of ["", "/", "/v1", "/v1/", "/v1/systemone"]) {
      const settings = { provider: "custom", baseUrl: `${jev.url}/jev${ending}`, model: "jev-1.13.0" };
      const result = await inProcess(plugin, { settings, env: { TYPESAFE_API_KEY: JEV_KEY } }).call(
        "jev_check_connection",
      );
      assert.equal([result.ok, typeof result.ms, typeof result.usage.input_tokens], [true, "number", "number"]);
      const { url, headers, body } = jev.requests.at(-1);
      assert.equal([url, headers.authorization, body.model], ["/jev/v1/systemone", undefined, "jev-1.13.0"]);
    }
  });

  test("a key is held back from another provider and from plain HTTP", async () => {
    const noteFor = async (baseUrl) =>
      (await status({ settings: { baseUrl }, env: { TYPESAFE_API_KEY: JEV_KEY } })).note;
    assert.match(await noteFor("https://openrouter.ai/api"), "is not sent to openrouter");
    assert.match(await noteFor("http://127.0.0.1.example"), "not sent over plain HTTP");
  });

  test("an exported key goes where the environment or its first settings say, and not where they later do", async () => {
    const { env, settings, call } = inProcess(plugin, { env: { TYPESAFE_API_KEY: JEV_KEY } });
    settings.baseUrl = "https://first.example/v1?api-version=2025-04-01-preview";
    assert.is((await call("jev_status")).endpoint, "https://first.example/v1/systemone?api-version=2025-04-01-preview");
    settings.baseUrl = "https://first.example/?key=abc";
    assert.match((await call("jev_status")).error, "(invalid_settings)");
    const jev = await jevServer();
    settings.baseUrl = jev.url;
    assert.match((await call("jev_check_connection")).error, /key_not_confirmed.*given for https:..first.example,/);
    assert.is(jev.requests.length, 0);
    delete settings.baseUrl;
    env.TYPESAFE_BASE_URL = "${TYPESAFE_BASE_URL}";
    const { configured, endpoint } = await call("jev_status");
    assert.equal({ configured, endpoint }, { configured: true, endpoint: "https://api.typesafe.ai/v1/systemone" });
    env.TYPESAFE_BASE_URL = "nonsense";
    assert.match((await call("jev_status")).error, "TYPESAFE_BASE_URL must be an http(s) URL");
    env.TYPESAFE_BASE_URL = jev.url;
    assert.is((await call("jev_check_connection")).ok, true);
  });

  test("white space around a key is trimmed; inside, it is refused unquoted", async () => {
    const jev = await jevServer();
    const withKey = (key) =>
      inProcess(plugin, { env: { ...jevEnv(jev), TYPESAFE_API_KEY: key } }).call("jev_check_connection");
    assert.is((await withKey(` ${JEV_KEY}\n`)).ok, true);
    const { error } = await withKey("first-half\nsecond-half");
    assert.equal([error.includes("(invalid_key)"), error.includes("half")], [true, false]);
  });
});

suite("Jev's failures", (test) => {
  test("each has its own code and the request id, and quotes no body", async () => {
    const echo = `echo ${JEV_KEY}`;
    const cases = [
      ["wrong_key", 401, { detail: echo }],
      ["no_credit", 402, { error: { message: echo } }],
      ["no_credit", 403, { message: `Add a credit card. ${echo}` }],
      ["unknown_model", 400, { detail: { message: `Unknown model: ${echo}` } }],
      ["too_many_tokens", 413, echo],
      ["rejected", 422, { detail: [{ msg: "Invalid", input: `unknown model ${echo}` }] }],
      ["too_many_options", 413, { detail: `too many choice options for '${echo}' (101 > 100)` }],
      ["data_policy", 404, { error: { message: `No endpoints found matching your data policy. ${echo}` } }],
      ["bad_response", 200, { echo }],
    ];
    for (const [code, httpStatus, body] of cases) {
      const server = await answering(httpStatus, body, { "x-typesafe-request-id": "req_7" });
      const { error } = await check(server);
      assert.match(error, new RegExp(`^Error \\(${code}\\).*request id req_7`));
      assert.equal([error.includes("echo"), server.requests.length], [false, 1]);
    }
  });

  test("a gateway's page, a redirect and a reset are named", async () => {
    assert.match((await check(await listen((_, response) => response.end("<!doctype html>")))).error, "(not_an_api)");
    const target = await jevServer();
    assert.match(
      (await check(await answering(307, {}, { location: `${target.url}/v1/systemone` }))).error,
      "(redirected)",
    );
    assert.is(target.requests.length, 0);
    assert.match((await check(await listen((_, response) => response.destroy()))).error, "(network_error)");
  });

  test("408, 429 and 5xx are tried twice more, when the service says", async () => {
    for (const [code, name] of [[408, "timeout"], [429, "rate_limited"], [500, "service_error"], [529, "overloaded"]]) {
      const server = await answering(code, {}, { "retry-after-ms": "60", "retry-after": "3600" });
      assert.match((await check(server)).error, `(${name})`);
      assert.is(server.requests.length, 3);
      assert.ok(server.requests[2].at - server.requests[0].at >= 110);
    }
  });

  test("a retry can succeed, and a wait past the deadline is not begun", async () => {
    const replies = [[429, {}, { "retry-after": "0" }], [200, { answers: { probe: { noul: 1 } } }]];
    assert.is((await check(await listen((_, response) => sendJson(response, ...replies.shift())))).ok, true);
    const server = await answering(429, {}, { "retry-after": "45" });
    assert.match((await check(server)).error, "in 45 s");
    assert.is(server.requests.length, 1);
  });

  test("a reply that never ends is cut off at 1 MiB", async () => {
    const server = await listen((_, response) => {
      const pour = () => !response.destroyed && response.write(" ".repeat(65_536), pour);
      pour();
    });
    assert.match((await check(server)).error, "(response_too_large)");
  });

  for (const [how, begin] of [["stalls", () => {}], ["drips", (response) => response.write("{")]]) {
    test(`a service that ${how} runs into the 20 s deadline`, async () => {
      const server = await listen((_, response) => {
        begin(response);
        setImmediate(() => mock.timers.tick(20_000));
      });
      mock.timers.enable({ apis: ["setTimeout"] });
      const { error } = await check(server).finally(() => mock.timers.reset());
      assert.match(error, /^Error \(timeout\).*20 s/);
    });
  }

  test("cancelling ends the wait for a retry", async () => {
    const cancel = new AbortController();
    const server = await listen((_, response) => {
      sendJson(response, 429, {}, { "retry-after": "15" });
      setTimeout(() => cancel.abort(), 30);
    });
    assert.match((await check(server, { signal: cancel.signal })).error, "(cancelled)");
    assert.is(server.requests.length, 1);
  });
});
