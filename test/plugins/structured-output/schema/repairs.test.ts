// What is taken from a model without another attempt, and what would be a guess.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { parseExact, stringifyExact } from "../../../../src/lib/exact-json.ts";
import { compileContract } from "../../../../src/plugins/structured-output/schema/index.ts";

const [string, integer] = [{ type: "string" }, { type: "integer" }];
const object = (properties, required = Object.keys(properties)) => ({ type: "object", properties, required });
const task = compileContract(object({ n: integer, done: { type: "boolean" }, note: string }, ["n"]));
const taken = (verdict) => verdict?.ok ? stringifyExact(verdict.value) : undefined;

test("a call is repaired only where one reading fits", () => {
  const calls = {
    '{"n":"3","done":"false"}': '{"n":3,"done":false}',
    '{"n":"1234567890123456789"}': '{"n":1234567890123456789}',
    '{"n":3,"note":null}': '{"n":3}',
    '{"result":{"n":"3"}}': '{"n":3}',
    '{"error":{"n":3}}': undefined,
    '{"n":null}': undefined,
    '{"n":"007"}': undefined,
    '{"n":"3.5"}': undefined,
    '{"n":" 3"}': undefined,
    '{"n":3,"done":"yes"}': undefined,
    '{"n":3,"note":4}': undefined,
  };
  for (const [sent, value] of Object.entries(calls)) {
    const verdict = task.check(parseExact(sent));
    assert.equal({ sent, value: taken(verdict), said: !!verdict.repairs?.length }, { sent, value, said: !!value });
  }
  const either = compileContract({ anyOf: [object({ a: integer, b: string }), object({ a: string, b: integer })] });
  assert.not(either.check({ a: "1", b: "2" }).ok);
  assert.not(compileContract({ type: "object", additionalProperties: string }).check({ key: null }).ok);
});

test("a message is taken only if it holds one whole answer", () => {
  const taking = [
    'Here it is:\n```json\n{"n":3}\n```\nSee [1] and {braces}.',
    '<think>Maybe {"n":1}, or {"n":</think>{"n":3}',
    'So {"n":1}?</think>\n{"n":3,}',
    '<thought>{"n":1}</thought>{"n":3}',
    '[THINK]{"n":1}[/THINK]{"n":3}',
    '<think>One</think><think>{"n":1}</think>{"n":3}',
    '{"n":3}\n<think>Was {"n":1} better?</think>',
    'So {"n":</think>{"n":3}',
    'A `{` opens it, a `<think>` does not, and it is in [0, 5):\n{"n":3}',
    'The config has {"port":80}. Answer: {"n":3}',
  ];
  for (const message of taking) assert.is(taken(task.checkMessage(message)), '{"n":3}', message);
  const refusing = [
    '{"n":3',
    '{"n":3,',
    '{"inner":{"n":3},"note":"cut',
    '{"n":1} or rather {"n":3}',
    '{"n":1} or rather {"n":"many"}',
    '{"n":1} or rather {"n":3',
    "{\"n\":1} or rather {'n':3}",
    '{error: {"n":3}}',
    '<think>Maybe {"n":1}',
    '<thought>Maybe {"n":1}</thought> I cannot tell.',
    '<think>One</think>Wait.<think>Maybe {"n":1}',
    '{"note":"</think> ' + '{"n":1}',
    '{error: {"n":3}',
    '{"n":1,"\\u006e":3}',
    '{,"n":3}',
  ];
  for (const message of refusing) assert.is(taken(task.checkMessage(message)), undefined, message);
  assert.is(taken(task.checkMessage('{"n":3,"note":"a,}</think>",}')), '{"n":3,"note":"a,}</think>"}');
  assert.is(compileContract(object({ n: integer }, [])).checkMessage("It failed, and printed {}"), undefined);
  assert.is(compileContract({ type: "array" }).checkMessage("As [1] says, no."), undefined);
  assert.is(taken(compileContract({ type: "array" }).checkMessage('By [1], it is [{"n":3}].')), '[{"n":3}]');
});

test("a name that is given twice in one object is refused, since its first value would be lost", () => {
  assert.match(task.checkMessage('{"n":1,"n":3}').faults[0], 'gives "n" twice');
  assert.ok(task.checkMessage('{"a":{"n":1},"b":[{"n":2},{"n":"\\":"}],"n":3}').ok);
  assert.throws(() => compileContract('{"required":["a"],\n"required":["b"]}'), /"required" is given again.*line 2/);
  assert.ok(compileContract('{"$comment":"a","$comment":"b","type":"object"}'));
});

test("a keyword for another type is named as not enforced", () => {
  const { notEnforced } = compileContract(object({
    tags: { type: "array", maxLength: 3 },
    count: { type: ["integer", "null"], minimum: 1 },
    text: { ...string, minimum: 1 },
  }));
  assert.equal(notEnforced, ["maxLength on type array", "minimum on type string"]);
  assert.equal(compileContract({ ...string, contentSchema: { type: "object" } }).notEnforced, ["contentSchema"]);
});

test("a number is a name in YAML, with its digits", () => {
  const { schema } = compileContract("properties:\n  1.10: {}\n  1234567890123456789: {}\n");
  assert.equal(Object.keys(schema.properties), ["1.10", "1234567890123456789"]);
  assert.throws(() => compileContract("properties:\n  1.10: {}\n  1.10: {}\n"), /duplicated/);
});

test("a field left as tags in its neighbour is pointed out", () => {
  const { faults } = task.check({ note: 'Fine</parameter>\n<parameter name="n">3' });
  assert.match(faults[0], /^\$\.n: .*inside the text of \$\.note/);
});

test("a fault tells apart texts that look alike", () => {
  const level = compileContract({ enum: ["tr\u00e8s haut"] });
  const shown = ["tre\u0300s haut", "tr\u00e8s\u00a0haut", "tr\u00e8s haut\u200b"]
    .map((text) => level.checkText(JSON.stringify(text)).faults[0].split("got ")[1]);
  assert.equal(shown, ['"tre\\u0300s haut"', '"très\\u00a0haut"', '"très haut\\u200b"']);
});

test("any root is wrapped in a call, and bare elsewhere", () => {
  const list = compileContract({ type: "array", items: integer });
  assert.equal(list.check({ value: [1] }), { ok: true, value: [1], repairs: [] });
  assert.equal([list.check([1]), list.checkMessage("[1]"), list.checkText("[1]")].map(taken), ["[1]", "[1]", "[1]"]);
  assert.not(list.checkText('{"value":[1]}').ok);
  const text = compileContract(string);
  assert.equal([text.check({ value: "12" }), text.check("12"), text.check('{"value":"cut')].map(taken), [
    '"12"',
    '"12"',
    undefined,
  ]);
});

test("numbers are compared exactly", () => {
  const cases = [
    ['{"const":1234567890123456789}', "1234567890123456789.0", "1234567890123456788"],
    ['{"enum":[1.0,"a"]}', "1", "1.0000000000000000001"],
    ['{"uniqueItems":true}', "[1234567890123456789,1234567890123456788]", "[1.10,1.1]"],
    ['{"maximum":9223372036854775807}', "9223372036854775807", "9223372036854775808"],
    ['{"exclusiveMinimum":0.1}', "0.10000000000000000001", "0.10"],
    ['{"type":"integer"}', "-0.0", "1.0000000000000000001"],
    ['{"multipleOf":2.0}', "12345678901234567890", "12345678901234567891"],
    ['{"type":["object","string"],"minLength":1.0}', '"a"', "1234567890123456789"],
  ];
  for (const [schema, valid, invalid] of cases) {
    const contract = compileContract(schema);
    assert.equal([valid, invalid].map((text) => taken(contract.checkText(text))), [valid, undefined], schema);
  }
  const [list, long] = [compileContract({ type: "array", items: { type: "number" } }), "0.12345678901234567891"];
  assert.match(list.check([Number(long)], true).faults[0], /^\$\[0\]: .*in quotes/);
  assert.is(taken(list.check([long, 19.99, 2 ** 53 - 1], true)), `[${long},19.99,9007199254740991]`);
  assert.ok(list.check([2 / 3]).ok);
  assert.match(task.check({ n: 2 ** 60 }).faults[0], /^\$\.n: .*in quotes/);
});

test.run();
