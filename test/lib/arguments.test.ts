import fc from "fast-check";
import * as assert from "uvu/assert";
import * as v from "valibot";
import { parseArguments } from "../../src/lib/arguments.ts";
import { suite } from "../support/suite.ts";

const Schema = v.strictObject({
  text: v.string(),
  flag: v.optional(v.boolean()),
  items: v.optional(v.array(v.strictObject({ kind: v.picklist(["file", "text"]), line: v.optional(v.number()) }))),
});

const item = fc.record({ kind: fc.constantFrom("file", "text"), line: fc.nat() }, {
  requiredKeys: ["kind"],
  noNullPrototype: true,
});
const clean = fc.record(
  { text: fc.oneof(fc.string(), fc.json()), flag: fc.boolean(), items: fc.array(item) },
  { requiredKeys: ["text"], noNullPrototype: true },
);

suite("argument repair", (test) => {
  test("any mix of a model's slips gives the clean arguments", () => {
    fc.assert(
      fc.property(clean, fc.infiniteStream(fc.boolean()), (value, coins) => {
        const maybe = (slip, value) => coins.next().value ? slip(value) : value;
        const items = value.items?.map(({ kind, line }) =>
          maybe(JSON.stringify, {
            kind: maybe((kind) => kind.toUpperCase(), kind),
            line: line === undefined ? null : maybe(String, line),
          })
        );
        const sent = {
          [maybe((key) => ` ${key} `, "text")]: value.text,
          flag: value.flag ?? null,
          items: items && maybe(JSON.stringify, items),
        };
        assert.equal(parseArguments(Schema, maybe(JSON.stringify, sent)), { ok: true, value });
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  test("nothing makes it throw", () => {
    const anything = fc.oneof(
      fc.jsonValue(),
      fc.record({ text: fc.jsonValue(), flag: fc.jsonValue(), items: fc.jsonValue() }),
    );
    fc.assert(fc.property(anything, (value) => typeof parseArguments(Schema, value).ok === "boolean"), {
      seed: 2,
      numRuns: 300,
    });
  });

  test("every fault is named and none is quoted; a boolean is never guessed", () => {
    assert.equal(parseArguments(Schema, { flag: "false", items: [{ kind: "hunter2" }], extra: 1 }).faults, [
      "text is required",
      "flag must be boolean",
      'items.0.kind must be ("file" | "text")',
      "extra is not a known field",
    ]);
  });
});
