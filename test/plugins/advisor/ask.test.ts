import * as assert from "uvu/assert";
import { jevEnv, jevServer } from "../../support/jev-server.ts";
import { lastMessage, modelServer } from "../../support/model-server.ts";
import { sandbox } from "../../support/sandbox.ts";
import { suite } from "../../support/suite.ts";

suite("ask and doctor --online", (test) => {
  test("ask sends lines, the diff and stdin, and a pipe gets the advice unchanged", async () => {
    const [box, model] = [sandbox(), await modelServer([], { big: "Use a \u001b[1mlock." })];
    box.settings("advisor", { baseUrl: model.url, model: "big", approvalMode: "always" });
    box.write("a", "one\ntwo\nthree\n");
    await box.run("sh", ["-c", "git init -q && git add a && git -c user.name=A -c user.email=a@a.test commit -qm a"]);
    box.write("new.txt", "fresh\n");
    const args = ["ask", "Safe?", "--diff", "--file", "a:1-2", "--file", "-"];
    const { code, stdout, stderr } = await box.cli("advisor", args, { input: "piped" });
    assert.equal([code, stdout, stderr], [0, "Use a \u001b[1mlock.\n", ""]);
    assert.match(lastMessage(model.requests[0]), /Safe\?[^]*\+fresh[^]*lines 1-2\n```\none\ntwo\n```[^]*piped/);
  });

  test("ask speaks to the person who typed it", async () => {
    const [box, model] = [sandbox(), await modelServer([], { big: { status: 500, body: {} } })];
    const ready = { baseUrl: model.url, model: "big" };
    const spent = { ...ready, approvalMode: "always", maxCalls: 1 };
    const cases = [
      [{}, /not set up\. You can run/],
      [{ ...ready, approvalMode: "self" }, /your own question needs your approval\. You can approve it/],
      [{ ...ready, approvalMode: "self", reviewFallback: "skip" }, /you can run .* reviewFallback ask/],
      [spent, /HTTP 500.*You can check/],
      [spent, /are spent\. You can run .* maxCalls/],
    ];
    for (const [settings, expected] of cases) {
      box.settings("advisor", settings);
      const { stderr } = await box.cli("advisor", ["ask", "Why?"]);
      assert.match(stderr, expected, stderr);
      assert.not.match(stderr, /the user|main model|Go on without/i, stderr);
    }
    box.settings("advisor", ready);
    assert.match(
      (await box.cli("advisor", ["ask", "Why?", "--file", "gone"])).stderr,
      /Correct it, or leave it out\.$/m,
    );
  });

  test("Jev's doctor sends one request, only with --online, and names a refused key", async () => {
    const server = await jevServer();
    const box = sandbox(jevEnv(server));
    await box.cli("jev", ["doctor"]);
    assert.is(server.requests.length, 0);
    const { code, stdout } = await box.cli("jev", ["doctor", "--online"]);
    assert.equal([code, / answered in \d+ ms/.test(stdout), server.requests.length], [0, true, 1]);
    const refused = await box.cli("jev", ["doctor", "--online"], { env: { TYPESAFE_API_KEY: "wrong-key-0123456789" } });
    assert.equal([refused.code, refused.stdout.includes("wrong-key")], [1, false]);
    assert.match(refused.stdout, /FIX .*key/);
  });
});
