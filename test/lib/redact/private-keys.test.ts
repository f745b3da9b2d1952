// Private keys in the shapes that reach a model: whole, cut off, escaped and prefixed.

import { test } from "uvu";
import * as assert from "uvu/assert";
import { maskCredentials } from "../../../src/lib/redact/index.ts";
import { generator, leaks } from "./samples.ts";

const armour = (edge: string) => `-----${edge} RSA PRIVATE KEY-----`;
const prefixed = (prefix: (line: number) => string) => (lines: string[]) =>
  lines.map((line, index) => prefix(index + 8) + line).join("\n");

const SHAPES: Record<string, (lines: string[]) => string> = {
  "whole": (lines) => lines.join("\n"),
  "with CRLF": (lines) => lines.join("\r\n"),
  "on one line": (lines) => lines.join(" "),
  "without its end": (lines) => lines.slice(0, -1).join("\n"),
  "cut within its first line": (lines) => `${lines[0]}\n${lines[1].slice(0, 30)}`,
  "without its beginning": (lines) => lines.slice(1).join("\n").slice(50),
  "without armour": (lines) => "MIIEowIBAAK" + lines.slice(1, -1).join("\n"),
  "encrypted": (lines) => lines.toSpliced(1, 0, "Proc-Type: 4,ENCRYPTED", "DEK-Info: AES-128-CBC,0F", "").join("\n"),
  "in JSON": (lines) => JSON.stringify({ private_key: lines.join("\n") }),
  "in JSON twice, with escaped slashes": (lines) =>
    JSON.stringify(JSON.stringify(lines.join("\n"))).replaceAll("/", "\\/"),
  "in joined literals": (lines) => lines.map((line) => `"${line}\\n"`).join(" +\n"),
  "with line numbers": prefixed((line) => `    ${line}\t`),
  "from grep": prefixed((line) => `certs/server.pem:${line}:`),
  "in a diff": prefixed(() => "-"),
};

for (const [name, shape] of Object.entries(SHAPES)) {
  test(`masks a key ${name}`, () => {
    for (let seed = 1; seed <= 20; seed++) {
      const make = generator(seed);
      const secrets = [make("b64"), make("b64"), make("b64"), make("b10") + "=="];
      const text = `Before\n${shape([armour("BEGIN"), ...secrets, armour("END")])}\nThanks for looking`;
      const { value, found } = maskCredentials(text);
      assert.not.ok(leaks({ template: name, text, secrets }, value), value);
      assert.equal(found, ["private key"], value);
      assert.is(value.split("\n").length, text.split("\n").length);
      assert.match(value, /^Before\n[^]*\nThanks for looking$/);
    }
  });
}

test("keeps the certificate that follows a cut-off key", () => {
  const make = generator(1);
  const certificate = `-----BEGIN CERTIFICATE-----\n${make("b64")}\n-----END CERTIFICATE-----`;
  assert.is(
    maskCredentials(`${armour("BEGIN")}\n${make("b64")}\n${certificate}`).value,
    `${armour("BEGIN")}\n[REDACTED:private key]\n${certificate}`,
  );
});

test.run();
