import * as assert from "uvu/assert";
import { readSchemaFile } from "../../../src/plugins/structured-output/schema-files.ts";
import { compileContract } from "../../../src/plugins/structured-output/schema/index.ts";
import { sandbox } from "../../support/sandbox.ts";
import { suite } from "../../support/suite.ts";

suite("a schema in several files", (test) => {
  test("is read once into one that stands alone, through folders, ids, anchors and cycles", () => {
    const box = sandbox();
    box.write(
      "s/review.yaml",
      "$id: https://example.invalid/review\ntype: array\nitems: {$ref: ./parts/a%20finding.json}\n",
    );
    box.write("s/parts/a finding.json", {
      $id: "https://example.invalid/finding",
      type: "object",
      properties: {
        risk: { $ref: "../../common.yml#/risk" },
        line: { $ref: "#line" },
        more: { $ref: "../review.yaml" },
      },
      $defs: { line: { $anchor: "line", type: "integer" } },
    });
    box.write("common.yml", "risk: {enum: [low]}\nunused: private\n");
    const { schema } = readSchemaFile("s/review.yaml", box.workspace);
    assert.not.match(JSON.stringify(schema), "private");
    const answers = ['[{"risk":"low","line":1,"more":[{}]}]', '[{"more":[{"risk":"x"}]}]', '[{"line":"1"}]'];
    assert.equal(answers.map((text) => compileContract(schema).checkText(text).ok), [true, false, false]);
  });

  test("names nothing remote or outside, and a model's schema names no file", () => {
    const box = sandbox();
    box.write("outside.json", { type: "string" }, box.root);
    box.write("part.json", { type: "string" });
    const causes = {
      "../outside.json": /outside the schema's folder/,
      "https://example.invalid/a.json": /nothing is fetched/,
      "absent.json": /absent.json cannot be read/,
      "part.json#/nope": /points at no schema/,
    };
    for (const [$ref, cause] of Object.entries(causes)) {
      assert.throws(() => readSchemaFile(box.write("s.json", { $ref }), box.workspace), cause);
    }
    assert.throws(() => compileContract({ $ref: "part.json" }), /nothing is fetched/);
  });
});
