// A server that has been at work for long.
import process from "node:process";
import * as assert from "uvu/assert";
import { jevEnv, jevServer } from "../support/jev-server.ts";
import { mcpClient } from "../support/json-lines.ts";
import { IS_WINDOWS, testUnless } from "../support/platform.ts";
import { builtFile, sandbox, until } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

const ARGS = { state: "word", questions: { word: { type: "noul", instructions: "Is it a word?" } } };

suite("a long run", (test) => {
  testUnless(test, IS_WINDOWS, "needs POSIX signals")("10,000 calls leave the heap as it was", async () => {
    const box = sandbox(jevEnv(await jevServer()));
    // Node frees abort signals in finalizers, which run between collections and not during one.
    const probe = box.write(
      "probe.cjs",
      `process.on("SIGUSR2", async () => {
      for (let n = 0; n < 5; n++) await new Promise((done) => (gc(), setTimeout(done, 30)));
      console.error(process.memoryUsage().heapUsed);
    });`,
    );
    const client = await mcpClient(box, "jev", {
      command: [process.execPath, "--expose-gc", "-r", probe, builtFile("jev"), "mcp"],
    });
    async function heapAfter(calls) {
      for (let n = 0; n < calls; n += 50) {
        await Promise.all(Array.from({ length: 50 }, () => client.call("jev_evaluate", ARGS)));
      }
      client.output.stderr = "";
      client.child.kill("SIGUSR2");
      return Number(await until(() => client.output.stderr));
    }
    const warm = await heapAfter(1000);
    const growth = await heapAfter(10_000) - warm;
    assert.ok(growth < 2_000_000, `grew by ${growth} bytes`);
  });
});
