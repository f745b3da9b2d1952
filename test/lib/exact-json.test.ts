import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { parseDocument } from "../../src/lib/document.ts";
import {
  compareDecimals,
  doubtLargeNumbers,
  parseExact,
  stringifyExact,
  tryParseExact,
} from "../../src/lib/exact-json.ts";
import { tryParse } from "../../src/lib/json.ts";

const number = fc.stringMatching(/^-?(0|[1-9]\d{0,24})(\.\d{1,24})?([eE][+-]?\d{1,2})?$/);
const holds = (property) => fc.assert(property, { seed: 15, numRuns: 400 });

test("numbers keep their digits, and strings that look like them stay strings", () => {
  holds(fc.property(fc.array(number), fc.string(), (numbers, string) => {
    const text = `{"__proto__":[${numbers}],"s":${JSON.stringify(`${string}\\"${numbers}`)}}`;
    assert.is(stringifyExact(parseExact(text)), text);
  }));
});

test("takes and refuses what JSON.parse does", () => {
  const token = fc.constantFrom(...'[ ] { } , : - 0 1.0 1e2 . e " \\ "a" 5'.split(" "));
  fc.assert(
    fc.property(fc.array(token, { maxLength: 6 }), (tokens) => {
      const text = tokens.join("");
      assert.is(JSON.stringify(tryParseExact(text)), JSON.stringify(tryParse(text)), text);
    }),
    { seed: 15, numRuns: 3000 },
  );
});

test("decimals compare as their values do", () => {
  holds(fc.property(fc.bigInt(), fc.bigInt(), (one, other) => {
    assert.is(Math.sign(compareDecimals(`${one}.0`, `${other}e0`)) || 0, Number(one > other) - Number(one < other));
  }));
  assert.equal([["1.10", "11e-1"], ["-0.0", "0"]].filter((pair) => compareDecimals(...pair) !== 0), []);
});

test("only a number that a double may have printed is doubted", () => {
  const doubted = (text) => doubtLargeNumbers(parseExact(text)).map((one) => typeof one === "number");
  assert.equal(doubted("[1234567890123456800,1.2345678901234568e29,6.02e23,1.10]"), [true, true, false, false]);
  assert.equal(doubted("[9007199254740992,9007199254740993]"), [false, false]);
});

test("YAML keeps digits, merges, and what YAML 1.1 would turn into dates or booleans", () => {
  const text =
    "\uFEFF---\r\na: &a {id: 1234567890123456789}\r\nb: {<<: *a}\r\nc: [1.10, +.5, 0x10, no, 2030-01-31]\r\n";
  assert.is(
    stringifyExact(parseDocument(text, "s.yaml").value),
    '{"a":{"id":1234567890123456789},"b":{"id":1234567890123456789},"c":[1.10,0.5,16,"no","2030-01-31"]}',
  );
});

test("YAML that JSON cannot hold is refused with the cause", () => {
  const causes = { "a: 1\na: 2": /line 2/, "a: .inf": /Infinity/, "a: 1\n---\nb: 2": /but 2/, "&a [*a]": /alias/ };
  for (const [text, cause] of Object.entries(causes)) assert.match(parseDocument(text, "s.yml").error, cause);
  const doubling = Array.from({ length: 40 }, (_, n) => `k${n + 1}: &k${n + 1} [*k${n}, *k${n}]`);
  assert.throws(() => parseDocument(["k0: &k0 1", ...doubling].join("\n")), /over 1000000 values/);
});

test.run();
