import * as assert from "uvu/assert";
import { parsePrint } from "../../../src/harnesses/claude/print-command.ts";
import { UsageError } from "../../../src/lib/errors.ts";
import { suite } from "../../support/suite.ts";

const parse = (line) => parsePrint(line.split(" "));

suite("a claude -p command", (test) => {
  test("has its task where Claude Code finds it", () => {
    const tasks = {
      "-p task --model m": "task",
      "--model m --verbose -p task": "task",
      "-p --model=m --dangerously-skip-permissions task": "task",
      "-p --append-system-prompt -1.5 task": "task",
      "-pc task": "task",
      "-p --allowedTools Read Grep -- task": "task",
      "-p --allowedTools Read Grep": undefined,
      "-p --resume name": undefined,
    };
    assert.equal(Object.fromEntries(Object.keys(tasks).map((line) => [line, parse(line).prompt])), tasks);
  });

  test("keeps its options for a correction, but not those that chose the session or the output", () => {
    const { first, lasting } = parse(
      "--print task -r id --fork-session --output-format json --tools A B --max-turns 3",
    );
    assert.equal({ first: first.join(" "), lasting: lasting.join(" ") }, {
      first: "--print -r id --fork-session --tools A B --max-turns 3",
      lasting: "-p --print --tools A B --max-turns 3",
    });
  });

  test("is refused where it cannot be held to a schema", () => {
    for (
      const line of ["task", "-p two words", "-p task --json-schema {}", "-p task --input-format=text", "-p task -w"]
    ) {
      assert.throws(() => parse(line), (error) => error instanceof UsageError, line);
    }
  });
});
