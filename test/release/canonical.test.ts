import fc from "fast-check";
import * as assert from "uvu/assert";
import { canonical } from "../../src/harnesses/ipollowork/seal.ts";
import { suite } from "../support/suite.ts";

const RUNS = { seed: 8, numRuns: 300 };

// Keys that tell collation from code-unit order, and from the order that an object imposes.
const key = fc.string({ unit: fc.constantFrom(..."aAbZ019_-é测"), minLength: 1, maxLength: 3 });
const scalar = fc.oneof(fc.string({ unit: "grapheme" }), fc.integer(), fc.boolean(), fc.constant(null));
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    scalar,
    fc.array(tie("json"), { maxLength: 4 }),
    fc.dictionary(key, tie("json"), { maxKeys: 5, noNullPrototype: true }),
  ),
}));

function withKeysReversed(value) {
  if (Array.isArray(value)) return value.map(withKeysReversed);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).reverse().map(([key, member]) => [key, withKeysReversed(member)]));
}

suite("canonical JSON", (test) => {
  test("keeps the value, is compact and unescaped, and ignores the order of keys", () => {
    const property = fc.property(json, (value) => {
      const text = canonical(value);
      assert.equal(JSON.parse(text), value);
      assert.is(text.length, JSON.stringify(value).length);
      assert.is(canonical(withKeysReversed(value)), text);
    });
    fc.assert(property, RUNS);
  });

  test("writes keys in English collation order, integer-like ones included", () => {
    const property = fc.property(fc.uniqueArray(key, { minLength: 2 }), (keys) => {
      const text = canonical(Object.fromEntries(keys.map((key) => [key, null])));
      const written = [...text.matchAll(/"([^"]+)"/g)].map(([, key]) => key);
      assert.equal(written, keys.toSorted(new Intl.Collator("en").compare));
    });
    fc.assert(property, RUNS);
  });
});
