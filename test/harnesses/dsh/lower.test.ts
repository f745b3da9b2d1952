// Lowering: the result is in DSH's subset, keeps what it can, and owns up to what it loses.
import { assertObjectJsonSchema } from "@deepseek-ai/dsh-tools";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { lowerSchema } from "../../../src/harnesses/dsh/lower.ts";
import { grammarFaults } from "../../support/grammar.ts";

const string = { type: "string" };
const any = { description: "Any JSON value." };
const open = (properties) => ({ type: "object", ...(properties && { properties }), additionalProperties: true });
const closed = (properties) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
const tagged = (kind, more) => closed({ kind: { type: "string", const: kind }, ...more });

function lower(schema) {
  const result = lowerSchema(schema);
  assertObjectJsonSchema(result.schema);
  assert.type(result.schema.properties, "object");
  assert.not.match(JSON.stringify(result.schema), "{{");
  assert.equal(grammarFaults(result.schema), []);
  return result;
}

const overlapping = { oneOf: [{ type: "integer" }, { type: "number" }] };
const orNull = { oneOf: [string, { type: "null" }] };
const properties = {
  "a type list": [{ type: ["string", "null"] }, orNull, true],
  "nullable": [{ type: "string", nullable: true }, orNull, true],
  "anyOf of disjoint types": [{ anyOf: [string, { type: "null" }], default: null }, { ...orNull, default: null }, true],
  "an untyped enum": [{ enum: ["a", "b"] }, { type: "string", enum: ["a", "b"] }, true],
  "a tagged union": [{ anyOf: [tagged("a"), tagged("b")] }, { oneOf: [tagged("a"), tagged("b")] }, true],
  "an exact oneOf": [overlapping, overlapping, true],
  "a reference": [{ $ref: "#/$defs/a~1b", description: "d" }, { type: "string", description: "d" }, true],
  "true": [true, any, true],
  "false": [false, any, false],
  "a bound": [{ type: "string", minLength: 1 }, string, false],
  "a oneOf told apart by patterns": [
    { oneOf: [{ ...string, pattern: "a" }, { ...string, pattern: "b" }] },
    string,
    false,
  ],
  "an overlapping anyOf": [{ anyOf: overlapping.oneOf }, { type: "number" }, false],
  "a tuple": [{ type: "array", prefixItems: [string], items: false }, { type: "array", items: any }, false],
  "an untyped list": [{ type: "array" }, { type: "array", items: any }, true],
  "an untyped bound": [{ minimum: 1 }, any, false],
  "an empty list of properties": [{ type: "object", properties: {} }, open({}), true],
  "further members": [open({ a: string }), open({ a: string }), true],
  "members that a condition asks for": [
    { type: "object", properties: { a: string }, if: { required: ["a"] }, then: { required: ["b"] } },
    open({ a: string }),
    false,
  ],
  "an object or a map": [
    { anyOf: [{ type: "object", properties: { a: string } }, { type: "object" }] },
    { ...open({ a: any }), required: [] },
    false,
  ],
  "further members beside a name that breaks their rule": [
    open({ "é[0]": string }),
    { type: "object", properties: { "é[0]": string } },
    true,
  ],
  "further members beside more names than their rule can hold": [
    open({ ["a".repeat(1100)]: string }),
    { type: "object", properties: { ["a".repeat(1100)]: string } },
    true,
  ],
  "a member named $ref": [closed({ $ref: string }), { ...open({}), required: [] }, false],
  "$ref in a default": [{ type: "object", default: { a: { $ref: "x" } } }, { type: "object" }, false],
  "a record": [{ type: "object", additionalProperties: string }, open(), false],
  "patternProperties": [
    { type: "object", patternProperties: { "^x": string }, additionalProperties: false },
    open(),
    false,
  ],
  "an undeclared required name": [
    { type: "object", required: ["a"] },
    { type: "object", properties: { a: any }, required: ["a"] },
    true,
  ],
  "allOf": [
    { type: "object", allOf: [{ properties: { a: string } }, { properties: { a: { enum: ["x", 1] }, b: string } }] },
    { type: "object", properties: { a: { type: "string", enum: ["x"] }, b: string } },
    true,
  ],
  "braces in a description": [{ description: "{{{x}}}" }, { description: "{ { {x}}}" }, false],
  "braces in an enum or a default": [{ enum: ["{{x}}"], default: "{{x}}" }, string, false],
  "braces in a name": [closed({ "{{x}}": string }), { ...open({}), required: [] }, false],
  "an endless description": [{ ...string, description: "a".repeat(99_000) }, string, false],
  "a dangling reference": [{ $ref: "#/%" }, any, false],
  "a reference under another base, as the checker reads it": [{ $id: "other", $ref: "#/$defs/a~1b" }, string, true],
};
for (const [name, [given, expected, lossless]] of Object.entries(properties)) {
  test(`lowers ${name}`, () => {
    const result = lower({ type: "object", properties: { p: given }, $defs: { "a/b": string } });
    assert.equal(result, { schema: { type: "object", properties: { p: expected } }, lossless });
  });
}

test("a schema in the subset only sheds $schema", () => {
  const schema = closed({ constructor: { type: "array", items: string }, ["__proto__"]: string });
  const result = lower({ $schema: "http://json-schema.org/draft-07/schema#", ...schema });
  assert.is(JSON.stringify(result), JSON.stringify({ schema, lossless: true }));
});

test("a map at the root stays open", () => {
  for (const rule of [{}, { additionalProperties: string }, { patternProperties: { "^x": string } }]) {
    assert.equal(lower({ type: "object", ...rule }).schema, open({}));
  }
});

test("an implied object is shown as an object", () => {
  const { schema, lossless } = lower({ properties: { p: { properties: { a: string } } } });
  assert.equal([schema.properties.p, lossless], [{ type: "object", properties: { a: string } }, false]);
});

test("a union at the root becomes one object", () => {
  const { schema, lossless } = lower({ oneOf: [tagged("a", { x: string }), tagged("b", { y: string })] });
  assert.equal([Object.keys(schema.properties), schema.required, lossless], [["kind", "x", "y"], ["kind"], false]);
  assert.equal(schema.properties.y, string);
});

test("older drafts ignore the siblings of $ref", () => {
  const schema = { properties: { p: { $ref: "#/definitions/s", enum: ["a"] } }, definitions: { s: string } };
  assert.equal(lower({ ...schema, $schema: "http://json-schema.org/draft-04/schema#" }).schema.properties.p, string);
  assert.equal(lower(schema).schema.properties.p, { type: "string", enum: ["a"] });
});

test("recursion is cut, keeping the type", () => {
  const result = lower(closed({ next: { $ref: "#" } }));
  assert.equal(result, { schema: closed({ next: open() }), lossless: false });
  assert.is(lower({ anyOf: [{ $ref: "#" }, { $ref: "#" }] }).lossless, false);
});

test("a schema that explodes when inlined loses depth, not its last property", () => {
  const $defs = { 40: string };
  for (let i = 0; i < 40; i++) $defs[i] = closed({ a: { $ref: `#/$defs/${i + 1}` }, b: { $ref: `#/$defs/${i + 1}` } });
  const { schema, lossless } = lower({ $defs, properties: { big: { $ref: "#/$defs/0" }, last: string } });
  assert.ok(JSON.stringify(schema).length <= 64_000);
  assert.equal([schema.properties.last, lossless], [string, false]);
});

test.run();
