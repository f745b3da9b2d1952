// A scripted language model that streams OpenAI chat, OpenAI Responses or Anthropic Messages, by the request's path.
import { listen, sendJson } from "./server.ts";

let nextId = 0;

const DIALECTS = {
  "/chat/completions": function* ({ reasoning, text, calls, cutShort, input }) {
    const delta = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });
    if (reasoning) yield delta({ reasoning_content: reasoning });
    for (const content of text) yield delta({ content });
    for (const [index, { id, name, json }] of calls.entries()) {
      yield delta({ tool_calls: [{ index, id, type: "function", function: { name, arguments: json } }] });
    }
    yield "ending";
    yield delta({}, cutShort ? "length" : calls.length ? "tool_calls" : "stop");
    yield { choices: [], usage: { prompt_tokens: input, completion_tokens: 30 } };
    yield "[DONE]";
  },
  "/responses": function* ({ reasoning, text, calls, cutShort, input }) {
    const done = (item) => ({ type: "response.output_item.done", item });
    yield { type: "response.created", response: { id: "resp" } };
    if (reasoning) yield { type: "response.reasoning_summary_text.delta", delta: reasoning };
    const message = { type: "message", role: "assistant", id: `msg_${nextId++}` };
    if (text.length) yield { type: "response.output_item.added", item: { ...message, content: [] } };
    for (const delta of text) yield { type: "response.output_text.delta", delta };
    if (text.length) yield done({ ...message, content: [{ type: "output_text", text: text.join("") }] });
    for (const { id, name, namespace, json, code } of calls) {
      yield done(
        code
          ? { type: "custom_tool_call", call_id: id, name, input: code }
          : { type: "function_call", call_id: id, namespace, name, arguments: json },
      );
    }
    yield "ending";
    const usage = { input_tokens: input, output_tokens: 30, total_tokens: input + 30 };
    yield { type: cutShort ? "response.incomplete" : "response.completed", response: { id: "resp", usage } };
  },
  "/messages": function* ({ reasoning, text, calls, cutShort, input }) {
    let index = 0;
    function* block(content_block, deltas) {
      yield { type: "content_block_start", index, content_block };
      for (const delta of deltas) yield { type: "content_block_delta", index, delta };
      yield { type: "content_block_stop", index: index++ };
    }
    yield {
      type: "message_start",
      message: { id: "msg", role: "assistant", content: [], usage: { input_tokens: input, output_tokens: 1 } },
    };
    if (reasoning) yield* block({ type: "thinking", thinking: "" }, [{ type: "thinking_delta", thinking: reasoning }]);
    if (text.length) yield* block({ type: "text", text: "" }, text.map((text) => ({ type: "text_delta", text })));
    for (const { id, name, json } of calls) {
      yield* block({ type: "tool_use", id, name, input: {} }, [{ type: "input_json_delta", partial_json: json }]);
    }
    yield "ending";
    const stop_reason = cutShort ? "max_tokens" : calls.length ? "tool_use" : "end_turn";
    yield { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 30 } };
    yield { type: "message_stop" };
  },
};

/** A reply that calls one tool. `args` may be a string, to send broken JSON. */
export const callTool = (name, args = {}, more = {}) => ({ calls: [{ name, args, ...more }] });

const CHILD_TASK = "The child's task";
export const delegate = (more) => callTool("subagent", { description: "Look", prompt: CHILD_TASK, ...more });
const isChild = ({ body }) =>
  JSON.stringify(body?.messages?.find(({ role }) => role === "user") ?? "").includes(CHILD_TASK);

/**
 * Plays `script` in order, then says "Done.". `others` maps further model ids to their own reply.
 * A reply is text, `{text, reasoning, calls, cutShort, breakOff: "stall" | "reset" | "close"}`, `{status, body}`,
 * or a function of the request that gives one.
 */
export async function modelServer(script = [], others = {}) {
  const stand = await listen(async (request, response) => {
    const dialect = Object.keys(DIALECTS).find((path) => request.url.split("?")[0].endsWith(path));
    if (!dialect) return sendJson(response, 404, { error: { message: "Not found" } });
    const step = others[request.body.model] ?? (isChild(request) ? stand.childScript : script).shift() ?? "Done.";
    const given = typeof step === "function" ? await step(request) : step;
    const reply = typeof given === "string" ? { text: given } : given;
    if (reply.status) return sendJson(response, reply.status, reply.body);
    const calls = (reply.calls ?? []).map((call) => ({
      id: `call_${nextId++}`,
      json: typeof call.args === "string" ? call.args : JSON.stringify(call.args),
      ...call,
    }));
    response.writeHead(200, { "content-type": "text/event-stream" });
    // The advisor compares the count with what it sent. A harness's own turns stay small, so that it never compacts.
    const { length } = JSON.stringify(request.body.messages ?? request.body.input ?? "");
    const input = length < 2000 || request.body.tools ? 120 : Math.ceil(length / 2);
    for (const event of DIALECTS[dialect]({ input, ...reply, calls, text: reply.text?.match(/[^]{1,40}/gu) ?? [] })) {
      if (event === "ending" && reply.breakOff) {
        if (reply.breakOff === "reset") setTimeout(() => response.destroy(), 50);
        return reply.breakOff === "close" && response.end();
      }
      if (event === "ending") continue;
      response.write(
        `${event.type ? `event: ${event.type}\n` : ""}data: ${
          typeof event === "string" ? event : JSON.stringify(event)
        }\n\n`,
      );
    }
    response.end();
  });
  return Object.assign(stand, {
    script,
    /** For DSH's subagents that `delegate` starts, which may run beside their parent. */
    childScript: [],
    /** The requests to one model of `others`, or with no id, those that the script answered. */
    to: (model) =>
      stand.requests.filter((request) =>
        request.body && (model ? request.body.model === model : !others[request.body.model] && !isChild(request))
      ),
    toChildren: () => stand.requests.filter(isChild),
  });
}

/** The tool results in a request, oldest first, as text, in any of the three dialects. */
export function toolResults({ body }) {
  const flatten = (content) => typeof content === "string" ? content : content.map(({ text }) => text).join("\n");
  return (body.messages ?? body.input).flatMap((item) => {
    if (item.role === "tool") return flatten(item.content);
    if (item.type?.endsWith("call_output")) return flatten(item.output);
    return Array.isArray(item.content)
      ? item.content.filter(({ type }) => type === "tool_result").map(({ content }) => flatten(content))
      : [];
  });
}

/** The text of a request's last message. */
export function lastMessage({ body }) {
  const { content } = body.messages.at(-1);
  return typeof content === "string" ? content : content.map(({ text }) => text).join("");
}

/** The tools that a request offers, as `{name, description, parameters}`. */
export function toolsOffered({ body }) {
  return (body.tools ?? []).flatMap((tool) =>
    tool.function ?? tool.tools ?? { parameters: tool.input_schema, ...tool }
  );
}
