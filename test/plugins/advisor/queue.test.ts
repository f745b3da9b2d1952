import * as assert from "uvu/assert";
import { oneAtATime } from "../../../src/plugins/advisor/queue.ts";
import { suite } from "../../support/suite.ts";

suite("the advisor's queue", (test) => {
  test("a call gives up behind one that stays open, and lets nobody jump ahead", async () => {
    const { signal } = new AbortController();
    const done = [];
    let release;
    const first = oneAtATime("key", signal, () => new Promise((resolve) => release = resolve).then(() => done.push(1)));
    const second = oneAtATime("key", signal, () => done.push(2), 1);
    const third = oneAtATime("key", signal, () => done.push(3));
    const { status, message } = await second.catch((error) => error);
    assert.equal({ status, done }, { status: "cancelled", done: [] });
    assert.match(message, "was not sent");
    release();
    await Promise.all([first, third]);
    assert.equal(done, [1, 3]);
  });
});
