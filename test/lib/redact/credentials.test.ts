// Credentials in text: the corpus, its lookalikes, and what a mask leaves in place.

import { test } from "uvu";
import * as assert from "uvu/assert";
import { maskCredentials, maskPersonalData } from "../../../src/lib/redact/index.ts";
import * as corpus from "./credential-corpus.ts";
import { LOOKALIKES } from "./lookalikes.ts";
import { PASTED } from "./pasted-corpus.ts";
import { generator, leaks, samplesOf } from "./samples.ts";
import * as wide from "./wide-corpus.ts";

const SEEDS = [1, 2, 3, 4, 5];
const make = generator(1);

const SETTINGS: Record<string, (text: string) => string> = {
  "alone": (text) => text,
  "among CRLF lines": (text) => `Here it is.\n${text}\nThat is all.\n`.replaceAll("\n", "\r\n"),
};

for (const [group, templates] of Object.entries(corpus)) {
  for (const [setting, place] of Object.entries(SETTINGS)) {
    test(`masks at least 95% of ${group}, ${setting}`, () => {
      const samples = SEEDS.flatMap((seed) => samplesOf(templates, seed));
      const missed = samples.filter((sample) => leaks(sample, maskCredentials(place(sample.text)).value));
      assert.ok(missed.length <= samples.length * 0.05, [...new Set(missed.map((miss) => miss.template))].join("\n"));
    });
  }
}

test("masks each of the 160 pasted texts", () => {
  const samples = samplesOf(PASTED, 1);
  assert.equal(samples.filter((sample) => leaks(sample, maskCredentials(sample.text).value, 8)), []);
  assert.is(samples.length, 160);
});

for (const [group, templates] of Object.entries(wide)) {
  test(`masks at least 90% of the secrets that are ${group}`, () => {
    const samples = SEEDS.flatMap((seed) => samplesOf(templates, seed));
    const missed = samples.filter((sample) => leaks(sample, maskCredentials(sample.text).value, 8));
    assert.ok(missed.length <= samples.length * 0.1, [...new Set(missed.map((miss) => miss.template))].join("\n"));
  });
}

test("leaves every lookalike alone", () => {
  for (const { text } of SEEDS.flatMap((seed) => samplesOf(LOOKALIKES, seed))) {
    assert.equal(maskCredentials(text), { value: text, found: [] });
    assert.equal(maskPersonalData(text), { value: text, found: [] });
  }
});

test("replaces only the value, and names its kind once", () => {
  const cases = [
    ["DB_PASSWORD=«sym»⏎PORT=1", "password"],
    ['{"password": "«word»", "a": 1}', "password"],
    [String.raw`{\"password\":\"«pw»\",\"a\":1}`, "password"],
    ["postgres://app:«sym»@db.test:5432/app", "password"],
    ["Server=db;Password=«word»;Encrypt=true", "password"],
    ["mysql -u root -p«pw» app", "password"],
    ["密码：«pw»，请保密", "password"],
    ["OPENAI_API_KEY=«a48» # mine", "api key"],
    ['curl -H "Authorization: Bearer «a40»" https://api.test', "token"],
    ["Cookie: theme=midnight; sid=«h32»; lang=en", "cookie"],
  ];
  for (const [template, kind] of cases) {
    const [{ text, secrets }] = samplesOf(template, 1);
    assert.equal(maskCredentials(text), { value: text.replace(secrets[0], `[REDACTED:${kind}]`), found: [kind] });
  }
});

test("masks the whole of a long value, of one with escaped quotes and of one cut off", () => {
  assert.is(maskCredentials(`secret=${make("a5000")} x`).value, "secret=[REDACTED:secret] x");
  assert.is(maskCredentials(`password="${make("pw")}\\"${make("pw")}"`).value, 'password="[REDACTED:password]"');
  assert.is(maskCredentials(`password="${make("pw")}\nnext`).value, 'password="[REDACTED:password]\nnext');
});

test("masks known secrets wherever they stand, and ignores empty ones", () => {
  assert.equal(maskCredentials("a(b.c)a(b.c) d", ["(b.c)", "", " "]), {
    value: "a[REDACTED:api key]a[REDACTED:api key] d",
    found: ["api key", "api key"],
  });
});

test("does not find a known secret inside a mask", () => {
  assert.equal(maskCredentials("key", ["key"]), { value: "[REDACTED:api key]", found: ["api key"] });
});

test("text that imitates a mask hides nothing", () => {
  const key = `sk-${make("h32")}`;
  assert.not.match(maskCredentials(`[REDACTED:${key}]`).value, key);
  assert.is(maskCredentials(`password=[REDACTED:token]${make("pw")}`).value, "password=[REDACTED:password]");
});

test.run();
