// Verdicts on outside data: the official test suite, and schemas from real projects.
import { assertObjectJsonSchema, validateJsonSchemaValue } from "@deepseek-ai/dsh-tools";
import { readdirSync, readFileSync } from "node:fs";
import * as Format from "typebox/format";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { lowerSchema } from "../../../../src/harnesses/dsh/lower.ts";
import { compileContract } from "../../../../src/plugins/structured-output/schema/index.ts";
import { grammarFaults } from "../../../support/grammar.ts";
import { testWithData } from "../../../support/shared-data.ts";

const NEEDS_REMOTE = /"\$ref":"https?:\/\/json-schema\.org|tree\.json|extendible-dynamic-ref|detached-dynamicref/;

/** The suite's roots are of every type, so each value is checked as a property of an answer. */
function asProperty(schema, $schema) {
  const inner = typeof schema === "boolean" ? schema : { $id: "https://suite.invalid/case", ...schema };
  const isBareReference = $schema.includes("draft-07") && schema.$ref;
  const { definitions, ...reference } = schema;
  const value = isBareReference ? { $id: inner.$id, definitions, allOf: [reference] } : inner;
  return { $schema, type: "object", properties: { value } };
}

test.after.each(Format.Reset);

const suites = [
  ["draft2020-12", "https://json-schema.org/draft/2020-12/schema", 1246],
  ["draft7", "http://json-schema.org/draft-07/schema#", 900],
];
for (const [folder, $schema, total] of suites) {
  testWithData(test, `passes the official suite for ${folder}`, `json-schema-suite/${folder}`, (path) => {
    // The suite's required tests take formats for annotations.
    Format.Clear();
    const cases = readdirSync(path)
      .filter((file) => !/^(refRemote|vocabulary)/.test(file))
      .flatMap((file) => JSON.parse(readFileSync(`${path}/${file}`, "utf8")))
      .filter(({ schema }) => !NEEDS_REMOTE.test(JSON.stringify(schema)))
      .flatMap(({ schema, description, tests }) => {
        const contract = compileContract(asProperty(schema, $schema));
        return tests.map((one) => ({ ...one, contract, name: `${description}: ${one.description}` }));
      });
    const wrong = cases.filter(({ contract, data, valid }) => {
      const verdict = contract.checkText(JSON.stringify({ value: data }));
      return verdict.ok !== valid || verdict.faults?.[0].startsWith("$.value") === false;
    });
    assert.equal(wrong.map(({ name }) => name), []);
    assert.is(cases.length, total);
  });
}

const readLines = (path) => readFileSync(path, "utf8").trim().split("\n").map((line) => JSON.parse(line));

testWithData(test, "is right on real schemas, refusing only typos", "real-schemas.jsonl", (path) => {
  const records = readLines(path);
  let refused = 0;
  for (const { id, schema, valid, invalid } of records) {
    let contract;
    try {
      contract = compileContract(schema);
    } catch (error) {
      assert.match(error.message, "is not a keyword", id);
      refused++;
      continue;
    }
    for (const value of valid) assert.equal(contract.check(value), { ok: true, value, repairs: [] }, id);
    for (const value of invalid) {
      assert.is(contract.checkText(JSON.stringify(value)).ok, false, id);
      assert.is.not(contract.check(value).repairs?.length, 0, id);
    }
  }
  assert.ok(refused <= records.length / 100);
});

testWithData(test, "lowered real schemas accept every valid value", "real-schemas.jsonl", (path) => {
  for (const { id, schema, valid, invalid } of readLines(path)) {
    const lowered = lowerSchema(schema);
    assertObjectJsonSchema(lowered.schema);
    for (const value of valid) assert.equal(validateJsonSchemaValue(lowered.schema, value), [], id);
    for (const value of lowered.lossless ? invalid : []) {
      assert.ok(validateJsonSchemaValue(lowered.schema, value)[0], id);
    }
  }
});

testWithData(test, "lowered real schemas compile to a grammar", "real-schemas.jsonl", (path) => {
  for (const { id, schema } of readLines(path)) assert.equal(grammarFaults(lowerSchema(schema).schema), [], id);
});

test.run();
