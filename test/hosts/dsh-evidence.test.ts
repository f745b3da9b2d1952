// Diffs and folders are found without DSH, but each file in them still needs the consent of its read tool.
import { rmSync } from "node:fs";
import { join } from "node:path";
import * as assert from "uvu/assert";
import { dsh, row } from "../support/dsh.ts";
import { callTool, lastMessage, modelServer } from "../support/model-server.ts";
import { sandbox } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

const GUARD = `export const inject = ["tools"];
  export const apply = (ctx) =>
    void ctx.tools.guard(({ arguments: args }) => /guarded/.test(args.file_path) ? "Guarded." : undefined);`;

suite("evidence in DSH", (test) => {
  test("a diff, a folder and a range obey the read tool, and are masked whole", async () => {
    const box = sandbox();
    const evidence = [{ kind: "diff" }, { kind: "file", source: "src" }, { kind: "file", source: "k", start_line: 2 }];
    const model = await modelServer([callTool("ask_advisor", { question: "Why?", evidence })], { big: "Advice." });
    const files = { "a": "1\n", "gone": "bye\n", "src/guarded": "1\n", "src/b": "from b", ".gitignore": ".env" };
    for (const [name, text] of Object.entries(files)) box.write(name, text);
    box.write("k", "- name: DB_PASSWORD\n  value: kamotiru\n");
    for (const args of ["init", "add .", "-c user.name=A -c user.email=a@example.com commit -m a"]) {
      await box.run("git", args.split(" "));
    }
    rmSync(join(box.workspace, "gone"));
    box.write(".env", "A_SECRET=plum-river-9");
    box.write("a", "plum-river-9\n");
    box.write("src/guarded", "hidden\n");

    await dsh(box, model, [
      row("advisor", { provider: "deepseek-official", model: "big", approvalMode: "always" }),
      { id: "guard", name: box.write("guard.mjs", GUARD, box.root) },
    ]).headless("A task");
    const [sent] = model.to("big").map(lastMessage);
    assert.match(sent, /\+\[REDACTED:secret\][^]*-bye[^]*Guarded[^]*from b[^]*Guarded[^]*value: \[REDACTED:password\]/);
    assert.not.match(sent, /hidden|plum|kamotiru/);
  });
});
