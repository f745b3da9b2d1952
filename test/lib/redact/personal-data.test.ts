// Emails and phone, ID and card numbers. The numbers are published test values or made up.

import { test } from "uvu";
import * as assert from "uvu/assert";
import { maskCredentials, maskPersonalData } from "../../../src/lib/redact/index.ts";

const ITEMS = {
  "email": ["li.wei+work@mail.corp.test", "12345678@post.test"],
  "phone number": [
    "13800138000",
    "+86 138 0013 8000",
    "010-65550100",
    "(415) 555-0123",
    "415-555-0123",
    "+44 20 7946 0958",
  ],
  "id number": ["11010519491231002X", "078-05-1120"],
  "card number": ["4111111111111111", "5555 5555 5555 4444", "3782-822463-10005", "6200000000000005"],
};

for (const [kind, items] of Object.entries(ITEMS)) {
  test(`masks each ${kind} in English, Chinese and JSON`, () => {
    for (const item of items) {
      for (const frame of ["_", "It is _.", "联系人：_，谢谢", '{"a":"_"}', '"one\\n_\\ntwo"', "a,_,b\r\n"]) {
        assert.equal(maskPersonalData(frame.replace("_", item)), {
          value: frame.replace("_", `[REDACTED:${kind}]`),
          found: [kind],
        });
      }
    }
  });
}

test("a label makes a plain number personal", () => {
  assert.is(maskPersonalData("phone: 4155550123").value, "phone: [REDACTED:phone number]");
  assert.is(maskPersonalData('"ssn": "078051120"').value, '"ssn": "[REDACTED:id number]"');
});

test("numbers that fail their checksum or range pass", () => {
  for (const number of ["4111111111111112", "110105194912310021", "000-12-3456", "4155550123"]) {
    assert.equal(maskPersonalData(number), { value: number, found: [] });
  }
});

test("masking credentials leaves personal data, and a masked URL is no email", () => {
  assert.equal(maskCredentials(ITEMS.email[0]).found, []);
  assert.equal(maskPersonalData("postgres://app:[REDACTED:password]@db.corp.test/app").found, []);
});

test.run();
