// Seeded properties over random schemas: parity with dsh-tools, and lowering that keeps valid values valid.
import { assertObjectJsonSchema, validateJsonSchemaValue } from "@deepseek-ai/dsh-tools";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { lowerSchema } from "../../../../src/harnesses/dsh/lower.ts";
import { compileContract } from "../../../../src/plugins/structured-output/schema/index.ts";
import { grammarFaults } from "../../../support/grammar.ts";

const RUNS = { seed: 20270102, numRuns: 200 };
const TYPES = ["object", "array", "string", "number", "integer", "boolean", "null"];
const SCALARS = { string: ["a", "b", "{{x}}", "[]"], number: [1, 1.5], integer: [0, 1], boolean: [true], null: [null] };

// Few names and values, so that random answers often fit random schemas.
const name = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom("a", "b") },
  fc.constantFrom("toString", "__proto__", "{{x}}", "é]"),
);
const scalar = fc.constantFrom(...Object.values(SCALARS).flat());
const mapOf = (item) => fc.array(fc.tuple(name, item), { maxLength: 3 }).map(Object.fromEntries);
const some = (item, minLength = 1) => fc.array(item, { minLength, maxLength: 3 });
const { value } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 2 }, scalar, mapOf(tie("value")), some(tie("value"), 0)),
}));
const answers = fc.array(mapOf(value), { minLength: 20, maxLength: 20 });
const plain = (json) => JSON.parse(JSON.stringify(json));

const subset = fc.letrec((tie) => ({
  object: fc.tuple(mapOf(tie("any")), fc.nat(2), fc.constantFrom(true, false, undefined)).map(
    ([properties, count, additionalProperties]) => {
      return { type: "object", properties, required: Object.keys(properties).slice(0, count), additionalProperties };
    },
  ),
  any: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(
      { description: "anything", examples: 1 },
      ...TYPES.map((type) => ({ type })),
      ...Object.entries(SCALARS).flatMap(([type, values]) => [{ type, enum: values }, { type, const: values[0] }]),
    ),
    tie("object"),
    tie("any").map((items) => ({ type: "array", items })),
    some(tie("any"), 2).map((oneOf) => ({ oneOf })),
  ),
})).object.map(plain);

const full = fc.letrec((tie) => {
  const member = fc.oneof({ weight: 9, arbitrary: tie("any") }, fc.constant({ $ref: "#" }));
  const keywords = (map) =>
    fc.oneof(...Object.entries(map).map(([key, item]) => item.map((value) => ({ [key]: value }))));
  const leaf = keywords({
    type: fc.oneof(fc.constantFrom(...TYPES), some(fc.constantFrom(...TYPES))),
    enum: some(value),
    const: scalar,
    required: some(name),
    nullable: fc.boolean(),
    minimum: fc.nat(2),
    pattern: fc.constant("a"),
    description: fc.constantFrom("text", "{{x}}"),
  });
  const nested = keywords({
    properties: mapOf(member),
    patternProperties: member.map((schema) => ({ "^a": schema })),
    additionalProperties: member,
    unevaluatedProperties: member,
    items: fc.oneof(member, some(member)),
    prefixItems: some(member),
    contains: member,
    allOf: some(tie("any")),
    anyOf: some(tie("any")),
    oneOf: some(tie("any")),
    not: tie("any"),
  });
  const joined = (part) => some(part).map((parts) => Object.assign({}, ...parts));
  return {
    any: fc.oneof({ maxDepth: 3 }, joined(leaf), fc.boolean(), joined(fc.oneof(leaf, nested)), joined(nested), subset),
    root: fc.tuple(joined(nested), mapOf(member)).map(([rest, properties]) => ({
      properties,
      ...rest,
      type: "object",
    })),
  };
}).root.map(plain);

const fitsSubset = (schema, answer) => validateJsonSchemaValue(schema, answer).length === 0;

/** The one narrowing: such a schema is shown as an object, though it allows any other type too. */
const impliesObject = (node) =>
  node instanceof Object && (("properties" in node && !node.type) || Object.values(node).some(impliesObject));

test("gives dsh-tools' verdict on dsh-tools' subset", () => {
  const seen = new Set();
  const property = fc.property(subset, answers, (schema, answers) => {
    assertObjectJsonSchema(schema);
    const contract = compileContract(schema);
    for (const answer of answers) {
      const { ok } = contract.checkText(JSON.stringify(answer));
      assert.is(ok, fitsSubset(schema, answer));
      seen.add(ok);
    }
  });
  fc.assert(property, RUNS);
  assert.is(seen.size, 2);
});

test("lowering stays in the subset, accepts what is valid, and is exact when it says so", () => {
  const property = fc.property(fc.oneof(full, subset), answers, (schema, answers) => {
    const lowered = lowerSchema(schema);
    assertObjectJsonSchema(lowered.schema);
    assert.not.match(JSON.stringify(lowered.schema), "{{");
    assert.equal(grammarFaults(lowered.schema), []);
    const contract = compileContract(schema);
    for (const answer of answers) {
      const { ok } = contract.checkText(JSON.stringify(answer));
      if ((ok && !impliesObject(schema)) || lowered.lossless) assert.is(fitsSubset(lowered.schema, answer), ok);
    }
  });
  fc.assert(property, RUNS);
});

test("lowering takes any JSON where a schema belongs", () => {
  const keyword = fc.constantFrom(..."type enum const items required properties oneOf $ref title default".split(" "));
  const { junk } = fc.letrec((tie) => ({
    junk: fc.dictionary(keyword, fc.oneof({ maxDepth: 3 }, fc.jsonValue({ maxDepth: 1 }), tie("junk")), { maxKeys: 4 }),
  }));
  const property = fc.property(junk, (p) => {
    const { schema } = lowerSchema({ properties: { p } });
    assertObjectJsonSchema(schema);
    assert.equal(grammarFaults(schema), []);
  });
  fc.assert(property, RUNS);
});

test("a valid answer is untouched, a repaired one is valid, and any other has a reason", () => {
  const property = fc.property(full, answers, (schema, answers) => {
    const contract = compileContract(schema);
    for (const answer of answers) {
      const sent = JSON.stringify(answer);
      const verdict = contract.check(answer);
      assert.is(JSON.stringify(answer), sent);
      assert.is(verdict.repairs?.length === 0, contract.checkText(sent).ok);
      if (verdict.ok) assert.ok(contract.checkText(JSON.stringify(verdict.value)).ok);
      else assert.not.match(verdict.faults[0], "a value that fits the schema");
    }
  });
  fc.assert(property, RUNS);
});

test.run();
