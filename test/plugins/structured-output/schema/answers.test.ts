// Checking an answer: the faults that a model reads, the repairs, and the limits.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { compileContract } from "../../../../src/plugins/structured-output/schema/index.ts";
import {
  MAX_ANSWER_CHARACTERS,
  MAX_ANSWER_DEPTH,
  MAX_FAULTS,
  withinLimits,
} from "../../../../src/plugins/structured-output/schema/limits.ts";

const string = { type: "string" };
const object = (properties, more = {}) => ({ type: "object", properties, required: Object.keys(properties), ...more });
const shapes = {
  oneOf: [
    object({ kind: { const: "circle" }, radius: { type: "number" } }),
    object({ kind: { const: "box" }, width: { type: "number" }, height: { type: "number" } }),
  ],
};

const faults = {
  "a wrong type": [{ items: { type: "integer" } }, [1, "b"], '$.p[1]: expected integer, got "b"'],
  "a missing property": [object({ "a b": string }), {}, '$.p["a b"]: expected string (required), got nothing'],
  "a stray property": [
    { properties: { a: string }, additionalProperties: false },
    { b: 1 },
    '$.p.b: expected no such property (allowed: "a"), got 1',
  ],
  "an enum": [{ enum: ["a", "b"] }, "c", '$.p: expected one of "a", "b", got "c"'],
  "a length": [{ maxLength: 1 }, "a\nb", '$.p: expected at most 1 character (it has 3), got "a\\nb"'],
  "a format": [{ format: "date" }, "today", '$.p: expected format date (such as 2030-01-31), got "today"'],
  "a duplicate": [
    { uniqueItems: true },
    [1, 2, 1],
    "$.p: expected no duplicates (items 0 and 2 are equal), got an array of 3 items",
  ],
  "the branch that the tag names": [
    shapes,
    { kind: "box", width: 1, radius: 1 },
    "$.p.height: expected number (required), got nothing",
  ],
  "an unknown tag": [shapes, { kind: "star" }, '$.p.kind: expected one of "circle", "box", got "star"'],
  "the branch that the names suggest": [
    shapes,
    { width: 1, height: 1 },
    '$.p.kind: expected "box" (required), got nothing',
  ],
  "the branch of the value's type": [
    { anyOf: [{ type: "null" }, object({ a: string })] },
    { a: 1 },
    "$.p.a: expected string, got 1",
  ],
  "a union with no such type": [{ type: "string", nullable: true }, 1, "$.p: expected string or null, got 1"],
  "equally close branches": [
    { anyOf: [{ maximum: 1 }, { minimum: 9 }] },
    5,
    "$.p: expected at most 1 or at least 9, got 5",
  ],
  "two fitting branches": [
    { oneOf: [{ minimum: 1 }, { minimum: 2 }] },
    5,
    '$.p: expected exactly one alternative of "oneOf" to fit (numbers 1, 2 do), got 5',
  ],
  "an inherited name": [{ required: ["toString"] }, {}, "$.p.toString: expected a value (required), got nothing"],
};
for (const [name, [p, value, line]] of Object.entries(faults)) {
  test(`explains ${name}`, () => {
    assert.equal(compileContract(object({ p })).check({ p: value }).faults, [line]);
  });
}

test("faults are capped in number and length", () => {
  const { faults } = compileContract(object({ p: { items: { type: "null" } } })).check({
    p: Array(99).fill("a".repeat(999)),
  });
  assert.is(faults.length, MAX_FAULTS + 1);
  assert.match(faults.at(-1), "more faults");
  assert.ok(faults.every((line) => line.length < 200));
});

const list = compileContract(object({ items: { type: "array", items: object({ n: { type: "number" } }) } }));
const good = { items: [{ n: 1 }] };

test("text that is not JSON is reported as that, with the position", () => {
  for (const [text, position] of [['{"plan":"grep a\\|b"}', 16], ['{"a":[1.0,,]}', 10], ['{"a":', 5], ["Done.", 0]]) {
    assert.match(list.check(text).faults.join(), new RegExp(`^The answer is not JSON: .* at position ${position}\\b`));
  }
});

test("undoes a wrapper and text within text, says so, and leaves the original alone", () => {
  const sent = Object.freeze({ output: Object.freeze({ items: JSON.stringify(['{"n":1}']) }) });
  const { repairs, ...verdict } = list.check(sent);
  assert.equal({ ...verdict, repairs: repairs.map(({ en }) => en) }, {
    ok: true,
    value: good,
    repairs: [
      'Removed the needless wrapper "output".',
      "Parsed $.items, which was sent as a string.",
      "Parsed $.items[0], which was sent as a string.",
    ],
  });
  for (const sent of [JSON.stringify(good), { output: JSON.stringify(good) }]) {
    assert.equal(list.check(sent).value, good);
  }
});

test("repairs nothing else", () => {
  const unrepairable = [
    { items: [{ n: "one" }] },
    { items: "[1]" },
    { items: good },
    { output: good, note: "" },
    [good],
    null,
  ];
  for (const sent of unrepairable) assert.is(list.check(sent).ok, false, JSON.stringify(sent));
  const either = compileContract(object({ p: { type: ["string", "array"] } }));
  assert.equal(either.check({ p: "[1]" }), { ok: true, value: { p: "[1]" }, repairs: [] });
});

test("a key declared in any branch is no wrapper", () => {
  const contract = compileContract({ anyOf: [object({ a: string }), object({ result: string })] });
  assert.is(contract.check({ result: { a: "" } }).ok, false);
  assert.is(contract.check({ output: { a: "" } }).ok, true);
});

test("a repair under __proto__ stays an own property", () => {
  const { value } = compileContract(object({ ["__proto__"]: { type: "object" } })).check({ ["__proto__"]: '{"a":1}' });
  assert.is(JSON.stringify(value), '{"__proto__":{"a":1}}');
});

test("checkText takes a fence or a BOM, and repairs nothing", () => {
  const text = JSON.stringify(good);
  assert.equal(list.checkText("\uFEFF```json\r\n" + text + "\r\n```"), { ok: true, value: good, repairs: [] });
  for (const sent of [{ output: good }, { items: "[]" }, text]) {
    assert.is(list.checkText(JSON.stringify(sent)).ok, false);
  }
});

test("an answer past a limit, or outside JSON, is a fault", () => {
  const contract = compileContract({ type: "object", additionalProperties: { $ref: "#" } });
  const nested = (depth) => '{"a":'.repeat(depth - 1) + "{}" + "}".repeat(depth - 1);
  assert.is(contract.checkText(nested(MAX_ANSWER_DEPTH)).ok, true);
  assert.match(contract.checkText(nested(MAX_ANSWER_DEPTH + 1)).faults[0], "levels of nesting");
  assert.match(contract.check(JSON.parse(nested(MAX_ANSWER_DEPTH + 1))).faults[0], "levels of nesting");
  assert.match(contract.checkText(JSON.stringify({ a: '"[['.repeat(MAX_ANSWER_DEPTH) })).faults[0], "expected object");
  assert.match(contract.check({ a: "a".repeat(MAX_ANSWER_CHARACTERS) }).faults[0], "characters of JSON");
  for (const sent of [undefined, '{"a":1e999}']) assert.match(contract.check(sent).faults[0], "expected JSON");
});

test("a deep tree of tagged branches is checked, wherever the tag is declared", () => {
  const branch = (op) => ({ type: "object", properties: { left: { $ref: "#" }, op: { const: op } } });
  const contract = compileContract({ oneOf: ["+", "-", "*"].map(branch) });
  const tree = (leaf) => Array(60).fill("*").reduce((left, op) => ({ left, op }), { op: leaf });
  assert.is(contract.check(tree("+")).ok, true);
  assert.equal(contract.check(tree("/")).faults, [`$${".left".repeat(60)}.op: expected one of "+", "-", "*", got "/"`]);
});

test("a runaway pattern is named, and the contract still works", () => {
  const contract = compileContract(object({ p: { pattern: "^(a+)+$" } }));
  assert.throws(
    () => contract.check({ p: "a".repeat(64) + "!" }),
    (error) => error.code === "schema_too_slow" && error.message.includes("#/properties/p/pattern"),
  );
  assert.is(contract.check({ p: "aa" }).ok, true);
});

test("time spent waiting for the processor is not counted", () => {
  const waiting = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 150);
  assert.is(withinLimits(100, waiting, () => new Error("Too slow")), "timed-out");
});

test.run();
