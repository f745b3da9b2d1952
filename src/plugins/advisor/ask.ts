// `ask`: a person's own question, under the same policy as a model's.

import { existsSync } from "node:fs";
import process from "node:process";
import type { Invocation, Output } from "../../core/command.ts";
import type { Host } from "../../core/host.ts";
import { MAX_MESSAGE_BYTES } from "../../core/invoke.ts";
import { parseArguments } from "../../lib/arguments.ts";
import { addressed, PluginError, UsageError } from "../../lib/errors.ts";
import { remark } from "../../lib/print.ts";
import { withStopSignal } from "../../lib/signals.ts";
import { readStdin } from "../../lib/stdin.ts";
import { visible } from "../../lib/text.ts";
import { consult } from "./consult.ts";
import type { Result } from "./outcome.ts";
import { RequestSchema } from "./request.ts";
import type { Settings } from "./settings.ts";
import { LiveAdvice, terminalUser } from "./terminal.ts";
import { REASONS } from "./wording.ts";

export async function ask({ host, operands, options }: Invocation<Settings>): Promise<Output> {
  const files = await Promise.all([options.file ?? []].flat().map((name) => evidenceOf(String(name))));
  const request = parseArguments(RequestSchema, {
    question: operands.join(" "),
    evidence: [...(options.diff ? [{ kind: "diff" }] : []), ...files],
    follow_up: options["follow-up"],
  });
  if (!request.ok) throw new UsageError(`${request.faults.join("; ")}.`);

  const workspace = process.cwd();
  const conversation = { id: `command line in ${workspace}`, named: false };
  const live = new LiveAdvice();
  const result = await withStopSignal((signal) =>
    consult(request.value, { ...host, signal, conversation, workspace, user: terminalUser(signal) }, {
      isPerson: true,
      onSend: (model) => live.wait(model),
      onThinking: () => live.think(),
      onText: (text) => live.add(text),
    })
  ).catch((error) => {
    // Only a model can paste lines into its request.
    if (error instanceof PluginError) {
      error.message = error.message.replace(/, (leave it out), or pass .*$/, ", or $1.");
    }
    throw error;
  });
  const { status, text, request_id } = result;
  await live.finish(text);
  const message = messageForPerson(result, host);
  if (message) await remark(`${visible(status === "ok" ? message : `Error (${status}): ${message}`)}\n`);
  if (text && process.stderr.isTTY) await remark(`\nTo go on from here, add: --follow-up ${request_id}\n`);
  return { text: "", failed: status !== "ok" };
}

/** A result's message tells a model how to go on. */
function messageForPerson({ status, message }: Result, host: Host): string | undefined {
  if (status === "denied") return "You refused, so nothing was sent to the advisor.";
  if (status === "budget_exhausted") return `${REASONS.budget.en} You can ${host.howToSet("maxCalls", "<number>")}.`;
  return message && addressed(message);
}

/** `path`, `path:40`, `path:40-90`, `path:40-`, or `-` for stdin. */
async function evidenceOf(name: string): Promise<object> {
  if (name === "-") return { kind: "text", text: await readStdin(MAX_MESSAGE_BYTES) };
  const [, source, first, dash, last] = /^(.+):(\d+)(-(\d+)?)?$/.exec(name) ?? [];
  if (!source || existsSync(name)) return { kind: "file", source: name };
  return { kind: "file", source, start_line: first, end_line: dash ? last : first };
}
