import * as assert from "uvu/assert";
import { wireRequest } from "../../../src/plugins/advisor/protocols.ts";
import { suite } from "../../support/suite.ts";

const [OPENAI, ANTHROPIC, DEEPSEEK] = ["openai", "anthropic", "deepseek"].map((name) => `https://api.${name}.com`);
const AZURE = "https://mine.openai.azure.com";
const USAGE = { stream_options: { include_usage: true } };
const DISABLED = { thinking: { type: "disabled" } };

/** Builds the request, and sends nothing. `fields` leaves out what every provider gets. */
function build(baseUrl, request, endpoint) {
  const { url, headers, body } = wireRequest({ protocol: "openai", baseUrl, key: "k", ...endpoint }, request);
  const { model: _model, messages: _messages, stream: _stream, ...fields } = JSON.parse(body);
  return { url: url.href, headers, fields };
}

suite("what each provider is sent", (test) => {
  test("the token limit, store and usage", () => {
    const cases = {
      [OPENAI]: { ...USAGE, max_completion_tokens: 9, store: false },
      [AZURE]: { ...USAGE, max_completion_tokens: 9, store: false },
      "https://openrouter.ai/api/v1": { ...USAGE, max_completion_tokens: 9 },
      "https://api.mistral.ai/v1": { max_tokens: 9 },
      "https://notopenai.com/v1": { ...USAGE, max_tokens: 9 },
    };
    for (const [url, fields] of Object.entries(cases)) {
      assert.equal(build(url, { model: "m", maxTokens: 9 }).fields, fields, url);
    }
  });

  test("the least thinking that each family takes, in its provider's words", () => {
    const [low, none] = [{ reasoning_effort: "low" }, { reasoning_effort: "none" }];
    const cases = [
      [OPENAI, "gpt-5.5", low],
      [OPENAI, "gpt-5.5-pro", {}],
      [OPENAI, "gpt-4.1", {}],
      [DEEPSEEK, "any-name", DISABLED],
      ["https://openrouter.ai", "openai/gpt-5.5", low],
      ["https://openrouter.ai", "deepseek/deepseek-v4", none],
      ["https://generativelanguage.googleapis.com", "gemini-3-pro", low],
      ["https://api.z.ai", "glm-5.3", low],
      ["https://api.z.ai", "glm-4.7", DISABLED],
      ["https://api.moonshot.ai", "kimi-k3", low],
      ["https://api.moonshot.ai", "kimi-k2.6", DISABLED],
      ["https://api.moonshot.ai", "kimi-k2.7-code", {}],
      ["https://dashscope-intl.aliyuncs.com", "qwen3.8-max", { enable_thinking: false }],
      ["https://api.x.ai", "grok-4.5", low],
      ["https://api.groq.com", "openai/gpt-oss-120b", low],
      ["https://api.groq.com", "qwen/qwen3-32b", none],
      ["https://api.mistral.ai", "mistral-medium-latest", none],
      ["http://localhost:11434", "qwen3:8b", none],
      ["http://localhost:11434", "llama3", {}],
      ["http://localhost:8000", "Qwen/Qwen3-8B", {
        enable_thinking: false,
        chat_template_kwargs: { enable_thinking: false },
      }],
      ["https://unknown.example", "qwen3", {}],
    ];
    for (const [url, model, expected] of cases) {
      const { stream_options: _usage, store: _store, ...fields } = build(url, { model, thinkLeast: true }).fields;
      assert.equal(fields, expected, `${model} at ${url}`);
    }
    const least = (url, request) =>
      build(url, { thinkLeast: true, ...request }, { protocol: "openai-responses" }).fields;
    assert.equal(least(DEEPSEEK, { model: "deepseek-v4" }), { store: false, reasoning: { effort: "none" } });
    assert.equal(least(OPENAI, { model: "gpt-5.5-pro", effort: "high" }), { store: false });
  });

  test("Anthropic's output limit, effort and workspace", () => {
    const effort = (effort) => ({ output_config: { effort } });
    const cases = [
      [{ model: "claude-opus-5-5", effort: "max" }, { ...effort("max"), thinking: { type: "adaptive" } }],
      [{ model: "claude-opus-5-5", effort: "none" }, effort("low")],
      [{ model: "claude-sonnet-5", thinkLeast: true }, effort("low")],
      [{ model: "claude-opus-4-5-20251101", effort: "high" }, effort("high")],
      [{ model: "claude-haiku-4-5", effort: "high" }, {}],
      [{ model: "claude-haiku-4-5", thinkLeast: true }, {}],
      [{ model: "deepseek-v4", thinkLeast: true }, DISABLED, `${DEEPSEEK}/anthropic`],
      [{ model: "local" }, { max_tokens: 16_384 }, "http://localhost:8080"],
    ];
    for (const [request, fields, url = ANTHROPIC] of cases) {
      assert.equal(
        build(url, request, { protocol: "anthropic" }).fields,
        { max_tokens: 64_000, ...fields },
        request.model,
      );
    }
    const { headers } = build(ANTHROPIC, { model: "m" }, { protocol: "anthropic", workspace: "w" });
    assert.is(headers["anthropic-workspace-id"], "w");
  });

  test("Azure's URL in each of its forms", () => {
    const dated = `${AZURE}/openai/deployments/big/chat/completions?api-version=2025-04-01`;
    for (const path of ["", "/openai", "/openai/deployments/big/", "/openai/deployments/big/chat/completions"]) {
      const { url, headers } = build(`${AZURE}${path}?api-version=2025-04-01`, { model: "big" });
      assert.equal({ url, key: headers["api-key"], bearer: headers.authorization }, {
        url: dated,
        key: "k",
        bearer: undefined,
      });
    }
    for (const path of ["", "/openai", "/openai/v1/"]) {
      const { url, headers } = build(`${AZURE}${path}`, { model: "big" });
      assert.equal({ url, bearer: headers.authorization }, {
        url: `${AZURE}/openai/v1/chat/completions`,
        bearer: "Bearer k",
      });
    }
  });
});
