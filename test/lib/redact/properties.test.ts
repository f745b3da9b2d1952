// What holds for any text, checked on corpus lines that are cut and glued together at random.

import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { maskCredentials, maskPersonalData } from "../../../src/lib/redact/index.ts";
import * as corpus from "./credential-corpus.ts";
import { LOOKALIKES } from "./lookalikes.ts";
import { generator, maskCredentialsInJson, samplesOf } from "./samples.ts";

const RUNS = { seed: 1, numRuns: 500 };

const lines = [...Object.values(corpus), LOOKALIKES].flatMap((templates) => samplesOf(templates, 1));
const line = fc.constantFrom(...lines.map((sample) => sample.text), "bob@corp.test", "13800138000", "[REDACTED:token]");
const piece = fc.oneof(
  line,
  fc.tuple(line, fc.nat(40)).map(([whole, length]) => whole.slice(0, length)),
  fc.constantFrom("\n", "\r\n", " ", '"', "\\", "*"),
  fc.string({ unit: "binary", maxLength: 3 }),
);
const text = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(""));

for (const mask of [maskCredentials, maskPersonalData]) {
  test(`${mask.name} finds nothing in its own output`, () => {
    fc.assert(
      fc.property(text, (input) => {
        const { value } = mask(input);
        assert.equal(mask(value), { value, found: [] });
      }),
      RUNS,
    );
  });

  test(`${mask.name} keeps the line count, and reports a finding exactly when it changes the text`, () => {
    fc.assert(
      fc.property(text, (input) => {
        const { value, found } = mask(input);
        assert.is(value.split("\n").length, input.split("\n").length);
        assert.is(found.length > 0, value !== input);
      }),
      RUNS,
    );
  });
}

test("a known secret survives in no surroundings", () => {
  const secret = generator(99)("a12");
  fc.assert(
    fc.property(text, text, (before, after) => {
      assert.not.match(maskCredentials(before + secret + after, [secret]).value, secret);
    }),
    RUNS,
  );
});

test("JSON keeps its keys and shape", () => {
  const shapeOf = (value: unknown) => JSON.stringify(value, (_, item) => typeof item === "object" ? item : 0);
  const json = fc.dictionary(
    fc.oneof(fc.constantFrom("password", "cookie", "__proto__"), fc.string()),
    fc.oneof(text, fc.jsonValue()),
  );
  fc.assert(
    fc.property(json, (input) => {
      assert.is(shapeOf(maskCredentialsInJson(input).value), shapeOf(input));
    }),
    { ...RUNS, numRuns: 100 },
  );
});

test.run();
