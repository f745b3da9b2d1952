// A stand-in for TypeSafe's System One API, with its limits and error shapes. It judges by shared words.
import { setTimeout as sleep } from "node:timers/promises";
import { listen, sendJson } from "./server.ts";

export const JEV_KEY = "ts-stand-in-key-0123456789";

const COMMON = new Set(
  "none task this that with from what which should does part call tool skill agent option".split(" "),
);
const wordsOf = (value) =>
  new Set(
    JSON.stringify(value ?? "").replaceAll("\\n", " ").toLowerCase().match(/[a-z0-9]{4,}/g)?.filter((word) =>
      !COMMON.has(word)
    ),
  );
const overlap = (state, value) => [...wordsOf(value)].filter((word) => state.has(word)).length;
const round = (number) => Math.round(number * 100) / 100;

function tokensOf(value) {
  const text = JSON.stringify(value);
  const wide = text.match(/[^ -~]/g)?.length ?? 0;
  return Math.ceil(wide + (text.length - wide) / 4.9);
}

function distribute(weights) {
  const sum = weights.reduce((total, [, weight]) => total + weight, 0);
  const exact = weights.map(([name, weight]) => [name, weight / sum]);
  const [top, most] = exact.reduce((best, entry) => entry[1] > best[1] ? entry : best);
  const confidence = round((most - 1 / exact.length) / (1 - 1 / exact.length));
  return {
    exact,
    top,
    confidence,
    probabilities: Object.fromEntries(exact.map(([name, p]) => [name, round(p)]).reverse()),
  };
}

function answer(state, { type, instructions, criteria }) {
  if (type === "noul") return { type, noul: overlap(state, [instructions, criteria]) > 0 ? 0.92 : 0.08 };
  const { exact, top, ...spread } = distribute(
    Object.entries(criteria).map((
      [name, text],
    ) => [name, name === "none" ? 1 : 1e-6 + 8 * overlap(state, [name, text]) ** 3]),
  );
  if (type === "choice") return { type, choice: top, ...spread };
  return {
    type,
    score: round(exact.reduce((sum, [level, p]) => sum + level * p, 0)),
    legend: { ...criteria },
    ...spread,
  };
}

function refusal({ url, headers, body }, { key, maxOptions }) {
  const typed = (status, error_type, message) => [status, { error_type, message }];
  if (!/\/(v1\/systemone|alpha\/decisions)$/.test(url) || url.includes("/v1/v1")) return [404, "Not Found"];
  if (key && !headers.authorization) return typed(403, "authentication_error", "No API key.");
  if (key && headers.authorization !== `Bearer ${key}`) {
    return typed(401, "authentication_error", "Check your API key.");
  }
  if (Object.keys(body).sort().join() !== "model,questions,state") {
    return typed(400, "api_usage_error", "Invalid request.");
  }
  if (!/jev(-latest|-preview|-\d+\.\d+\.\d+)?$/.test(body.model)) {
    return typed(400, "api_usage_error", `Unknown model: ${body.model}`);
  }
  const questions = Object.values(body.questions);
  for (const { type, criteria, instructions } of questions) {
    if (type === "choice" && Object.keys(criteria).length > maxOptions) {
      return [400, `Too many choices. Must have at most ${maxOptions} choices.`];
    }
    if (type === "score" && criteria.length > 10) return [400, "Too many score levels. Must have at most 10 levels."];
    if (!["choice", "score", "noul"].includes(type) || !(criteria ?? instructions)) {
      return [422, [{ loc: ["body"], msg: "Invalid", input: body }]];
    }
  }
  const sizes = questions.map((question) => tokensOf(question) + 9 * Object.keys(question.criteria ?? {}).length);
  const state = 260 + tokensOf(body.state);
  if (state + Math.max(...sizes) > 32_768 || sizes.reduce((a, b) => a + b, state) > 65_536) {
    return typed(400, "max_tokens_exceeded");
  }
}

/** Laya's own refusals, from laya 0.4.15's `serve.py`. */
function layaRefusal({ state, questions }) {
  const entries = Object.entries(questions);
  if (entries.length > 64) return [413, `too many questions (${entries.length} > 64)`];
  for (const [id, { type, criteria, instructions }] of entries) {
    const count = Object.keys(criteria ?? {}).length;
    if (type === "choice" && count > 100) return [413, `too many choice options for '${id}' (${count} > 100)`];
    if (type === "score" && criteria.includes(null)) return [422, `score question '${id}' has a null level`];
    if (!instructions) return [422, `question '${id}' has no instructions`];
  }
  const { length } = typeof state === "string" ? state : JSON.stringify(state);
  if (length > 50_000) return [413, `state too large (${length} > 50000 chars)`];
}

/** What Laya adds to `usage`: it reads 496 tokens of state, and at worst the first four of each option. */
function layaUsage({ state, questions }) {
  const [all, options] = [tokensOf(state), {}];
  for (const [id, { type, criteria }] of Object.entries(questions)) {
    if (type !== "choice") continue;
    const texts = Object.entries(criteria).map(([name, text]) => `${name}: ${text}`);
    const length = 5 * Math.max(4, Math.floor(176 / texts.length));
    const distinct = new Set(texts.map((text) => text.slice(0, length))).size;
    if (distinct < texts.length) options[id] = { total: texts.length, distinct };
  }
  const dropped = Math.max(0, all - 496);
  return {
    state_tokens: all,
    state_tokens_dropped: dropped,
    truncated: dropped > 0,
    ...Object.keys(options).length > 0 && { options },
  };
}

/** `laya` behaves as that server, which admits `atOnce` requests. `delayMs` may depend on the request. */
export async function jevServer(
  {
    key = JEV_KEY,
    maxOptions = 255,
    tls = undefined,
    laya = false,
    atOnce = laya ? 16 : Infinity,
    retryAfter = "1",
    delayMs = undefined,
    amend = (answers) => answers,
  } = {},
) {
  let running = 0;
  const server = await listen(async (request, response) => {
    if (running >= atOnce) {
      return sendJson(response, 503, { detail: "server busy, try again later" }, { "retry-after": retryAfter });
    }
    server.mostAtOnce = Math.max(server.mostAtOnce ?? 0, ++running);
    if (delayMs) await sleep(delayMs(request));
    running--;
    const headers = { "x-typesafe-request-id": "req_stand_in" };
    const refused = (laya && layaRefusal(request.body)) || refusal(request, { key, maxOptions });
    if (refused) return sendJson(response, refused[0], { detail: refused[1] }, headers);
    const state = wordsOf(request.body.state);
    const answers = Object.fromEntries(
      Object.entries(request.body.questions).map(([id, question]) => {
        const { confidence, ...rest } = answer(state, question);
        return [id, {
          ...rest,
          confidence,
          ...laya && rest.type !== "noul" && { confidence: 0.0123, x_jev_confidence: confidence },
        }];
      }),
    );
    const usage = {
      input_tokens: 260 + tokensOf(request.body),
      output_tokens: tokensOf(answers),
      ...laya && layaUsage(request.body),
    };
    sendJson(response, 200, { model: "jev-1.13.0", answers: amend(answers), usage }, headers);
  }, tls);
  return server;
}

export const jevEnv = ({ url }) => ({ TYPESAFE_API_KEY: JEV_KEY, TYPESAFE_BASE_URL: url });
