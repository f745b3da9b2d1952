// What is read from and written to DSH's home: settings carried over from 0.1, and logs.
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import * as assert from "uvu/assert";
import { CarryOver } from "../../../src/harnesses/dsh/carry-over.ts";
import { repairLogs } from "../../../src/harnesses/dsh/setup/repair.ts";
import { framesOf, rawFrame, unpack } from "../../../src/harnesses/dsh/setup/zstd.ts";
import jev from "../../../src/plugins/jev/index.ts";
import structuredOutput from "../../../src/plugins/structured-output/index.ts";
import { sandbox } from "../../support/sandbox.ts";
import { suite } from "../../support/suite.ts";

suite("DSH's files", (test) => {
  test("a carried setting yields to an edit of the row, and an address does not outlive its provider", async () => {
    const box = sandbox();
    const place = { home: box.home, profile: join(box.home, "profiles/headless"), rowId: "tripod-jev" };
    box.write(
      "settings.yaml.imported",
      "\ufefftripod-jev:\r\n  model: old\r\n  baseUrl: https://a.example\r\n",
      box.home,
    );
    async function start(row) {
      const carried = await CarryOver.find(jev, place, row);
      const values = { ...row, ...carried.pendingOver(row) };
      carried.save();
      return values;
    }
    assert.equal(await start({}), { model: "old", baseUrl: "https://a.example" });
    assert.equal(await start({ model: "new" }), { model: "new", baseUrl: "https://a.example" });
    assert.equal(await start({ provider: "openrouter" }), { provider: "openrouter" });
    assert.equal(await start({}), {});
  });

  test("frames are found and unpacked as they were written, beside a torn last one", () => {
    const content = fc.tuple(fc.uint8Array({ minLength: 1 }), fc.constantFrom(1, 131_072, 140_000))
      .map(([bytes, size]) => Buffer.alloc(size, bytes));
    fc.assert(
      fc.property(fc.array(content, { maxLength: 3 }), fc.integer({ min: 1, max: 11 }), (contents, cut) => {
        const torn = rawFrame(Buffer.from("torn")).subarray(0, cut);
        const frames = framesOf(Buffer.concat([...contents.map(rawFrame), torn]));
        assert.ok(frames.pop().equals(torn));
        assert.equal(frames.map((frame, n) => unpack(frame).equals(contents[n])), contents.map(() => true));
      }),
      { seed: 12, numRuns: 30 },
    );
  });

  test("repair changes only the source, and no log that DSH has converted", () => {
    const box = sandbox();
    const source = '"source":{"kind":"plugin:tripod-structured-output"}';
    const log = (source) => `{"version":0}\n{"text":${JSON.stringify(`é ${quoted}`)},${source}}\n`;
    const quoted = source;
    const [old, converted] = ["a", "b"].map((id) => box.write(`sessions/p/${id}/session.jsonl`, log(source), box.home));
    box.write("sessions/p/b/session.v4.jsonl", "", box.home);
    assert.match(repairLogs(structuredOutput, box.home), "Repaired 1 ");
    assert.is(readFileSync(old, "utf8"), log('"source":{"kind":"plugin","plugin":"tripod-structured-output"}'));
    assert.is(readFileSync(converted, "utf8"), log(source));
  });
});
