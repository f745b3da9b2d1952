import { brotliCompressSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import * as assert from "uvu/assert";
import { streamOverHttp } from "../../../src/plugins/advisor/http-model.ts";
import { liveAdvice, withoutReasoning } from "../../../src/plugins/advisor/inline-reasoning.ts";
import { collectReply } from "../../../src/plugins/advisor/reply.ts";
import { listen } from "../../support/server.ts";
import { suite } from "../../support/suite.ts";

const textOf = (value) => typeof value === "string" ? value : JSON.stringify(value);
const sse = (...events) => events.map((event) => `data: ${textOf(event)}\n\n`).join("");
const chat = (delta, finish_reason, more) => ({ choices: [{ delta, finish_reason }], ...more });
const HALF = chat({ content: "Half" });
const RESPONSES = { protocol: "openai-responses" };
const ANTHROPIC = { protocol: "anthropic" };

function collect(baseUrl, { protocol = "openai", request, onProgress, signal = new AbortController().signal } = {}) {
  const service = { stream: (...args) => streamOverHttp({ protocol, baseUrl }, ...args) };
  const limits = { timeoutMs: 60_000, maxBytes: 10_000 };
  return collectReply({ service, model: "m" }, { system: "", prompt: "Why?", ...request }, limits, signal, onProgress);
}

/** Serves `body`, and compares the named members of the outcome. A regular expression must match. */
async function expect(body, expected, { status = 200, headers, staysOpen, ...options } = {}) {
  const { url } = await listen((_, response) =>
    response.writeHead(status, headers)[staysOpen ? "write" : "end"](body instanceof Uint8Array ? body : textOf(body))
  );
  const outcome = await collect(url, options);
  for (const [name, value] of Object.entries(expected)) {
    (value instanceof RegExp ? assert.match : assert.equal)(outcome[name], value, `${name} of ${textOf(outcome)}`);
  }
}
const whole = (text) => ({ status: "ok", text, truncated: false, message: undefined, sent: true });

suite("the shapes of a reply", (test) => {
  test("parts, no finish reason, no last blank line and an open socket all give the whole text", async () => {
    const parts = [{ type: "thinking", thinking: [{ type: "text", text: "Hm" }] }, { type: "text", text: "Do not " }];
    await expect(sse(chat({ content: parts }), chat({ content: "drop" }, "stop")), whole("Do not drop"));
    await expect(sse(HALF, "[DONE]").trimEnd(), whole("Half"));
    await expect(sse(HALF, chat({}, "stop")), whole("Half"), { staysOpen: true });
  });

  test("a reply that is not streamed, or is compressed", async () => {
    const reply = { choices: [{ message: { content: "All" }, finish_reason: "stop" }], usage: { cost: 0.02 } };
    await expect(reply, { ...whole("All"), usage: { cost: 0.02 } });
    await expect(gzipSync(textOf(reply)), whole("All"), { headers: { "content-encoding": "gzip" } });
    await expect(brotliCompressSync(sse(HALF, "[DONE]")), whole("Half"), { headers: { "content-encoding": "br" } });
    const output = [{ type: "reasoning" }, { type: "message", content: [{ type: "output_text", text: "All" }] }];
    await expect({ status: "completed", output }, whole("All"), RESPONSES);
    await expect(sse({ type: "response.completed", response: { output } }), whole("All"), RESPONSES);
    await expect({ content: [{ type: "text", text: "All" }], stop_reason: "end_turn" }, whole("All"), ANTHROPIC);
  });

  test("length, refusal and failure are told apart", async () => {
    const stopping = (reason) => sse(HALF, chat({}, reason), "[DONE]");
    await expect(stopping("length"), { status: "ok", truncated: true, message: /maxOutputTokens/ });
    for (const reason of ["error", "insufficient_system_resource", "network_error"]) {
      await expect(stopping(reason), {
        status: "provider_error",
        text: "Half",
        truncated: true,
        message: RegExp(reason),
      });
    }
    await expect(stopping("content_filter"), { status: "refused", text: "Half", truncated: true });
    await expect(sse(chat({ refusal: "I can" }), chat({ refusal: "not." }, "stop")), {
      status: "refused",
      text: "I cannot.",
    });
    const delta = { stop_reason: "refusal", stop_details: { explanation: "No." } };
    await expect(sse({ type: "message_delta", delta }), { status: "refused", text: "No." }, ANTHROPIC);
    const incomplete = (reason) => sse({ type: "response.incomplete", response: { incomplete_details: { reason } } });
    await expect(incomplete("content_filter"), { status: "refused" }, RESPONSES);
    await expect(
      incomplete("reasoning_deadline_exceeded"),
      { status: "provider_error", message: /deadline/ },
      RESPONSES,
    );
    const groq = chat({ content: "Half" }, "stop", { x_groq: { error: "over_capacity" } });
    await expect(sse(groq), { status: "provider_error", text: "Half", message: /over_capacity/ });
  });

  test("Responses' commentary is left out, and a reply that fills its limit is cut", async () => {
    const message = (phase, text) => [
      { type: "response.output_item.added", item: { type: "message", phase } },
      { type: "response.output_text.delta", delta: text },
      { type: "response.output_item.done", item: { type: "message", phase, content: [{ type: "output_text", text }] } },
    ];
    const end = { type: "response.completed", response: { usage: { output_tokens: 128 } } };
    const body = sse(...message("commentary", "Looking."), ...message("final_answer", "Lock."), end);
    await expect(body, whole("Lock."), RESPONSES);
    await expect(body, { truncated: true }, { ...RESPONSES, request: { maxTokens: 128 } });
  });

  test("a part that is not understood is named", async () => {
    const body = sse(HALF, chat({ content: [{ type: "image_url" }] }), "{broken", "[DONE]");
    await expect(body, { text: "Half", truncated: true, message: /image_url, malformed event/ });
  });

  test("an error in any shape gives its reason and the URL", async () => {
    const bodies = [
      [{ error: { message: "Why not" } }],
      { object: "error", message: "Why not" },
      { detail: "Why not" },
      {
        detail: [{ msg: "Why not", input: "echo" }],
      },
      { code: 3, error: "Why not" },
      "Why not",
    ];
    for (const status of [200, 400]) {
      for (const body of bodies) await expect(body, { message: /\/v1\/chat\/completions .*"Why not"/ }, { status });
      await expect("<!doctype html>", { status: "provider_error", message: /completions .*web page/ }, { status });
    }
    await expect({}, { message: /wants a key/ }, { status: 401 });
  });

  test("cached tokens count, and an interrupted reply claims no output count", async () => {
    const usage = {
      input_tokens: 4,
      cache_read_input_tokens: 2000,
      cache_creation_input_tokens: 1000,
      output_tokens: 0,
    };
    await expect(sse({ type: "message_start", message: { usage } }), { usage: { input_tokens: 3004 } }, ANTHROPIC);
  });

  test("a request that the service cut is reported, and one that packs well is not", async () => {
    const counting = (prompt_tokens) => sse(chat({ content: "All" }, "stop", { usage: { prompt_tokens } }));
    const request = { prompt: "Why does the lock fail here?\n".repeat(1000) };
    await expect(counting(4096), { status: "ok", message: /4096 input tokens/ }, { request });
    await expect(counting(7000), whole("All"), { request });
    await expect(counting(900), whole("All"), {
      request: { prompt: `${" ".repeat(80)}${"=".repeat(80)}\n`.repeat(300) },
    });
  });

  test("a refused connection or an early cancel sent nothing; a reset may have", async () => {
    const { url, server } = await listen((_, response) => response.destroy());
    assert.is((await collect(url)).sent, true);
    assert.is((await collect(url, { signal: AbortSignal.abort() })).sent, false);
    await new Promise((done) => server.close(done));
    const { sent, message } = await collect(url);
    assert.equal({ sent, blamesProxy: message.includes("PROXY") }, { sent: false, blamesProxy: false });
  });

  test("progress tells thinking from advice", async () => {
    const seen = [];
    const pieces = ["<thi", "nk>Hm</think>\n", "Lock", " it."].map((content) => chat({ content }));
    const onProgress = ({ text }) => seen.push(text ?? "…");
    await expect(sse(chat({ reasoning: "Hm" }), ...pieces, "[DONE]"), whole("Lock it."), { onProgress });
    assert.is(seen.join(""), "………Lock it.");
  });
});

suite("reasoning in the text", (test) => {
  const OPENED = ["<think>Hm</think>\n\n", " <thought>a > b</thought>", "<think>Is `</think>` a tag?</think>"];
  const QUOTING = [
    "Strip `</think>` first.",
    "Strip the </think> tag.",
    'Split on "</think>".',
    "It ends so:\n```\nHm\n</think>\n```\nStrip it.",
    "Remove <think>this</think> part.",
    "<thin> is no tag.",
    "<think> starts the reasoning.",
  ];

  test("is left out, and a quoted tag stays", () => {
    for (const reasoning of ["", ...OPENED, "Hm\n</think>\n\n", "Let me see.</think>", "想一想。</think>"]) {
      for (const advice of QUOTING) assert.is(withoutReasoning(reasoning + advice), advice);
    }
  });

  test("is held back from live advice, however the text is split", () => {
    const cases = [fc.constantFrom("", ...OPENED), fc.constantFrom(...QUOTING), fc.integer({ min: 1, max: 40 })];
    fc.assert(
      fc.property(...cases, (reasoning, advice, size) => {
        assert.is((reasoning + advice).match(RegExp(`[^]{1,${size}}`, "g")).map(liveAdvice()).join(""), advice);
      }),
      { seed: 1, numRuns: 400 },
    );
  });
});
