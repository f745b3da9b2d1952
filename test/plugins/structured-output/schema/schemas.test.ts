// Setting a schema: the forms that people have, and what is refused with its place and cause.
import { toJsonSchema } from "@valibot/to-json-schema";
import { test } from "uvu";
import * as assert from "uvu/assert";
import * as v from "valibot";
import { compileContract } from "../../../../src/plugins/structured-output/schema/index.ts";
import { MAX_SCHEMA_CHARACTERS, MAX_SCHEMA_DEPTH } from "../../../../src/plugins/structured-output/schema/limits.ts";

const DRAFT_04 = "http://json-schema.org/draft-04/schema#";
const string = { type: "string" };
const holding = (p, more = {}) => ({ type: "object", properties: { p }, ...more });

function assertVerdicts(schema, valid, invalid) {
  const contract = compileContract(schema);
  for (const value of valid) assert.equal(contract.check(value), { ok: true, value, repairs: [] });
  for (const value of invalid) assert.is(contract.checkText(JSON.stringify(value)).ok, false, JSON.stringify(value));
}

function assertRefused(source, message, code = "invalid_schema") {
  assert.throws(() => compileContract(source), (error) => {
    assert.match(error.message, message);
    return error.code === code;
  });
}

test("a schema reads the same however it was pasted, saved or wrapped", () => {
  const schema = holding(string);
  const text = JSON.stringify(schema, null, 2);
  const sources = [
    "```json\n" + text + "\n```",
    "\uFEFF" + text.replaceAll("\n", "\r\n"),
    { name: "answer", strict: true, schema },
    { type: "json_schema", name: "answer", schema },
    { response_format: { type: "json_schema", json_schema: { name: "answer", schema } } },
    { type: "function", function: { name: "answer", parameters: schema } },
  ];
  for (const source of sources) assert.equal(compileContract(source).schema, schema);
});

test("a schema with its own key named schema is no wrapper", () => {
  const schema = holding(string, { schema: { type: "object" } });
  assert.equal(compileContract(schema).schema, schema);
});

const quirks = {
  "decimal multiples": [{ multipleOf: 0.01 }, [19.99, 0, -0.07, 1e21], [19.999, 1e-9]],
  "whole multiples of a fraction": [{ multipleOf: 0.3 }, [3], [1]],
  "needless escapes": [{ pattern: "^\\d\\-\\_\\ [\\w-.\\:]+{x}]$" }, ["1-_ a-.:{x}]"], ["1-_ ,{x}]"]],
  "Unicode patterns": [{ pattern: "^\\p{Lu}\\-.{2}$" }, ["É-😀😀"], ["é-ab"]],
  "Python's patterns": [{ pattern: "\\A(?P<n>a)\\Z" }, ["a"], ["AaZ"]],
  "draft-04's bounds": [{ minimum: 1, exclusiveMinimum: true, maximum: 2, exclusiveMaximum: false }, [2], [1, 3]],
  "nullable": [{ type: "string", enum: ["a"], nullable: true }, ["a", null], ["b"]],
  "formats": [{ format: "date-time" }, ["2030-01-31T09:30:00Z"], ["2030-02-31T09:30:00Z"]],
  "unique items": [
    { uniqueItems: true },
    [[[[1], 2], [[1, 2]]], [{ constructor: 1 }, { constructor: 2 }]],
    [[0, -0], [{ a: 1, b: 2 }, { b: 2, a: 1 }]],
  ],
  "structured constants": [{ const: [] }, [[]], [{ length: 0 }]],
  "inherited names": [
    { properties: { toString: string, ["__proto__"]: string }, required: ["valueOf"] },
    [{ valueOf: 1 }, { valueOf: 1, ["__proto__"]: "a" }],
    [{}, { valueOf: 1, ["__proto__"]: 1 }],
  ],
  "back-references in property patterns": [
    { patternProperties: { "^(a)\\1$": true, "^(b)\\1\\-$": string }, additionalProperties: false },
    [{ aa: 1, "bb-": "" }],
    [{ "b-": "" }, { "bb-": 1 }],
  ],
  "unevaluatedProperties on an array": [{ unevaluatedProperties: false }, [[1]], [{ a: 1 }]],
  "a failed condition, which evaluates nothing": [
    { if: { properties: { a: true }, minProperties: 2 }, unevaluatedProperties: false },
    [{}],
    [{ a: 1 }],
  ],
};
for (const [name, [schema, valid, invalid]] of Object.entries(quirks)) {
  test(`enforces ${name}`, () =>
    assertVerdicts(holding(schema), valid.map((p) => ({ p })), invalid.map((p) => ({ p }))));
}

test("siblings of $ref count only in the newer drafts", () => {
  const schema = holding({ $ref: "#/definitions/s", maxLength: 1 }, { definitions: { s: string } });
  assertVerdicts(schema, [{ p: "a" }], [{ p: "ab" }]);
  assertVerdicts({ $schema: DRAFT_04, ...schema }, [{ p: "ab" }], [{ p: 1 }]);
  assert.equal(compileContract({ $schema: DRAFT_04, ...schema }).notEnforced, ["maxLength beside $ref"]);
});

test("references reach past nested ids, into OpenAPI's components, and through $recursiveRef", () => {
  const schema = holding({ id: "p", allOf: [{ $ref: "#/components/s" }] }, { components: { s: string } });
  assertVerdicts({ $schema: DRAFT_04, ...schema }, [{ p: "a" }], [{ p: 1 }]);
  const tree = { $id: "tree", $recursiveAnchor: true, ...holding({ $recursiveRef: "#" }) };
  const strict = { $recursiveAnchor: true, $ref: "tree", required: ["n"], $defs: { tree } };
  assertVerdicts(strict, [{ n: 1, p: { n: 2 } }], [{ n: 1, p: {} }]);
});

test("takes what Pydantic emits", () => {
  const pet = (kind) => ({ type: "object", properties: { kind: { const: kind, ...string } }, required: ["kind"] });
  const properties = {
    pet: { discriminator: { propertyName: "kind" }, oneOf: [{ $ref: "#/$defs/Cat" }, { $ref: "#/$defs/Dog" }] },
    next: { anyOf: [{ $ref: "#/$defs/Node" }, { type: "null" }], default: null },
  };
  const $defs = { Cat: pet("cat"), Dog: pet("dog"), Node: { title: "Node", type: "object", properties } };
  assertVerdicts({ $defs, $ref: "#/$defs/Node" }, [{ next: { pet: { kind: "dog" }, next: null } }], [{
    next: { pet: {} },
  }]);
});

test("takes what zod emits", () => {
  const properties = {
    pair: { type: "array", prefixItems: [string, { type: "integer", maximum: 9007199254740991 }], items: false },
    byName: { type: "object", propertyNames: string, additionalProperties: { $ref: "#" } },
    never: { not: {} },
  };
  const schema = { $schema: "https://json-schema.org/draft/2020-12/schema", type: "object", properties };
  assertVerdicts(schema, [{ byName: { a: { pair: ["a", 1] } } }], [{ byName: { a: { pair: [1] } } }, { never: 1 }]);
});

test("takes what valibot emits, for each target", () => {
  const shape = v.variant("kind", [
    v.strictObject({ kind: v.literal("mail"), to: v.nullable(v.pipe(v.string(), v.email())) }),
    v.object({ kind: v.literal("count"), n: v.pipe(v.number(), v.minValue(1)) }),
  ]);
  for (const target of ["draft-07", "draft-2020-12", "openapi-3.0"]) {
    const valid = [{ kind: "mail", to: null }, { kind: "count", n: 1 }];
    assertVerdicts(toJsonSchema(shape, { target }), valid, [{ kind: "mail", to: "a" }, { kind: "count", n: 0 }]);
  }
});

const refusals = {
  "broken JSON": ['{"type": object}', /not JSON: .* at position 9/],
  "a list": ["[]", /got an array/],
  "a sample answer": [{ name: "Ada" }, /constrains nothing/],
  "forgotten properties": [{ type: "object", risk: string }, /^At #\/risk: .*inside "properties"/],
  "an unknown type": [holding({ type: "text" }), /^At #\/properties\/p\/type: got "text"/],
  "required as a flag": [holding({ required: true }), /p\/required: .*list of property names/],
  "a type name for a schema": [holding("string"), /^At #\/properties\/p: .*Put a schema here/],
  "a bad pattern": [holding({ pattern: "(" }), /p\/pattern: .*Unterminated group/],
  "a bad property pattern": [holding({ patternProperties: { "[": true } }), /patternProperties\/\[: /],
  "a mistake in an unused definition": [holding(true, { $defs: { a: { minimum: "1" } } }), /\$defs\/a\/minimum/],
  "a dangling reference": [holding({ $ref: "#/constructor" }), /p\/\$ref: .*points at no schema/],
  "a remote reference": [holding({ $ref: "https://schemas.invalid/a.json" }), /nothing is fetched/],
  "a reference loop": [holding({ anyOf: [string, { $ref: "#/properties/p" }] }), /^At #\/properties\/p: .*loop/],
};
for (const [name, [source, message]] of Object.entries(refusals)) {
  test(`refuses ${name}`, () => assertRefused(source, message));
}

test("refuses an evident typo, naming the keyword", () => {
  const typos = [
    ["requried", ["a"], "required"],
    ["additionalProperty", false, "additionalProperties"],
    ["min_length", 1, "minLength"],
    ["minimun", 1, "minimum"],
    ["tpye", "string", "type"],
    ["oneof", [string], "oneOf"],
  ];
  for (const [key, value, meant] of typos) assertRefused(holding({ [key]: value }), `Write "${meant}"`);
});

test("names other unknown keywords and formats once", () => {
  const own = { "x-required": ["a"], _format: "a", cost: 1, note: {}, allow: [1], ref: "a", types: [1], "~refine": [] };
  const { notEnforced } = compileContract(holding({ ...own, format: "int32" }, own));
  assert.equal(notEnforced, [...Object.keys(own), 'format "int32"']);
});

test("refuses a schema past a limit", () => {
  const long = holding({ description: "a".repeat(MAX_SCHEMA_CHARACTERS) });
  for (const source of [long, JSON.stringify(long)]) assertRefused(source, /longer than/, "schema_too_large");
  const deep = '{"not":'.repeat(MAX_SCHEMA_DEPTH) + "{}" + "}".repeat(MAX_SCHEMA_DEPTH);
  assertRefused(deep, /deeper than/, "schema_too_large");
});

test.run();
