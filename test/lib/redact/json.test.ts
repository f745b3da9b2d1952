// Credentials inside JSON values.

import { test } from "uvu";
import * as assert from "uvu/assert";
import { generator, maskCredentialsInJson } from "./samples.ts";

const make = generator(1);
const PASSWORD = "[REDACTED:password]";

test("masks strings at any depth and values under secret names, without changing its input", () => {
  const input = { db: { password: make("word"), port: 5432 }, log: [null, true, `got sk-${make("h32")}`] };
  const copy = structuredClone(input);
  assert.equal(maskCredentialsInJson(input), {
    value: { db: { password: PASSWORD, port: 5432 }, log: [null, true, "got [REDACTED:api key]"] },
    found: ["password", "api key"],
  });
  assert.equal(input, copy);
});

test("a name reaches numbers, lists, name-value pairs and a flag's argument", () => {
  const shape = (secret: string | number) => ({
    password: secret,
    passwords: [secret],
    env: [{ name: "DB_PASSWORD", value: secret }],
    args: ["--password", secret, "--host", "db"],
  });
  assert.equal(maskCredentialsInJson(shape(make("word"))).value, shape(PASSWORD));
  assert.equal(maskCredentialsInJson(shape(734912)).value, shape(PASSWORD));
});

test("headers keep their scheme and their cookies' names", () => {
  const headers = { Authorization: `Basic ${make("basic")}`, cookie: `lang=en; sid=${make("h32")}` };
  assert.equal(maskCredentialsInJson(headers).value, {
    Authorization: "Basic [REDACTED:token]",
    cookie: "lang=en; sid=[REDACTED:cookie]",
  });
});

test("descriptions, schemas and placeholders under secret names pass", () => {
  const value = [{ password: "The user forgot it" }, { password: { type: "string" } }, {
    apiKey: "",
    max_tokens: 1024,
  }];
  assert.equal(maskCredentialsInJson(value), { value, found: [] });
});

test("keeps __proto__ as an ordinary key", () => {
  const { value } = maskCredentialsInJson(JSON.parse('{"__proto__":{"note":"a mine"}}'), ["mine"]);
  assert.is(JSON.stringify(value), '{"__proto__":{"note":"a [REDACTED:api key]"}}');
  assert.is(Object.getPrototypeOf(value), Object.prototype);
});

test.run();
