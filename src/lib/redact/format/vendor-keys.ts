// Credentials that their own format gives away, wherever they stand.

import type { Rule } from "../rules.ts";
import { LONG_WORD, looksRandom } from "../shapes.ts";
import type { Kind } from "../spans.ts";
import { isPlaceholder } from "../values.ts";

const API_KEYS = [
  /sk-[\w-]{20,}/, // DeepSeek, Alibaba Model Studio, OpenAI, Anthropic, OpenRouter, Moonshot
  /LTAI[A-Za-z\d]{12,}|STS\.[A-Za-z\d]{20,}/, // Alibaba Cloud
  /AK(?:ID|LT)[A-Za-z\d]{28,}/, // Tencent Cloud, Volcengine
  /bce-v3\/ALTAK-[\w/-]{20,}/, // Baidu
  /[a-f\d]{32}\.[A-Za-z\d]{16}\b/, // Zhipu
  /(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}\b|ABSK[A-Za-z\d+/=]{60,}/, // AWS
  /AIza[\w-]{30,}|GOCSPX-[\w-]{20,}/, // Google
  /vc[kpiar]_\w{20,}/, // Vercel
  /[sr]k_(?:live|test)_\w{16,}|(?:whsec|sk)_[A-Za-z\d+/=]{24,}/, // Stripe, Clerk, ElevenLabs
  /(?:gsk|r8|pcsk|lsv2)_\w{30,}/, // Groq, Replicate, Pinecone, LangSmith
  /(?:xai|pplx|nvapi|tvly|csk)-[\w-]{28,}/, // xAI, Perplexity, NVIDIA, Tavily, Cerebras
  /SG\.[\w-]{16,32}\.[\w-]{30,}|xkeysib-[\w-]{40,}/, // SendGrid, Brevo
  /[\w~.-]{3}\dQ~[\w~.-]{31,34}/, // Microsoft Entra
  /pat[A-Za-z\d]{14}\.[a-f\d]{64}|pul-[a-f\d]{40}/, // Airtable, Pulumi
  /(?:SK|key-)[a-f\d]{32}\b|[a-f\d]{32}-us\d{1,2}\b/, // Twilio, Mailgun, Mailchimp
  /(?:PMAK-|NRAK-|lin_api_|sbp_|sb_secret_)[\w-]{24,}/, // Postman, New Relic, Linear, Supabase
];

const TOKENS = [
  /eyJ[\w-]{8,}\.[\w-]*\.[\w-]{8,}(?:\.[\w-]{8,}){0,2}|eyJ[\w-]{8,}\.eyJ[\w-]{8,}/, // JWT, JWE
  /gh[pousr]_[A-Za-z\d]{20,}|github_pat_\w{22,}/, // GitHub
  /gl(?:pat|dt|rt|ptt|cbt|oas|ft)-[\w-]{20,}(?:\.\w{2}\.\w{9})?/, // GitLab
  /(?:xox[a-z]|xapp)-[A-Za-z\d-]{16,}/, // Slack
  /(?:npm|hf|ntn|secret|rubygems|glsa|glc)_[A-Za-z\d]{30}[\w=]*/, // npm, Hugging Face, Notion, RubyGems, Grafana
  /(?:pypi-AgE|dckr_pat_|ATATT3)[\w=-]{24,}/, // PyPI, Docker Hub, Atlassian
  /ya29\.[\w.-]{20,}|1\/\/0[\w-]{30,}/, // Google OAuth
  /(?:do[opr]_v1|shp(?:at|ss|ca|pa)|nfp|figd)_[\w-]{30,}/, // DigitalOcean, Shopify, Netlify, Figma
  /(?:hv[sbr]\.|dp\.(?:pt|st|sa)\.|sntry[su]_)[\w.+/=-]{24,}/, // Vault, Doppler, Sentry
  /dapi[a-f\d]{32}|(?:sq0(?:atp|csp)|tskey)-[\w-]{22,}/, // Databricks, Square, Tailscale
  /(?:bot)?\d{8,10}:AA[\w-]{30,}/, // Telegram
  /[MNO][\w-]{23,25}\.[\w-]{6}\.[\w-]{27,}/, // Discord
];

/** One pattern for a whole table, since a pass over the text costs more than an alternative does. */
function ruleFor(kind: Kind, formats: RegExp[]): Rule {
  const alternatives = formats.map((format) => format.source).join("|");
  return {
    kind,
    hint: LONG_WORD,
    // An escape such as \n or %20 ends a word too.
    pattern: new RegExp(`(?<=^|[^\\w-]|\\\\[nrt]|%[\\dA-F]{2}|(?:^|[\\s:])-)(?:${alternatives})`, "g"),
    accept: (key) =>
      !isPlaceholder(key) && (looksRandom(key) || /(?=[A-Za-z]{0,15}\d)[A-Za-z\d]{16}|\d[a-z]*[A-Z]/.test(key)),
  };
}

export const VENDOR_RULES: readonly Rule[] = [
  ruleFor("api key", API_KEYS),
  ruleFor("token", TOKENS),
  ruleFor("private key", [/AGE-SECRET-KEY-1[A-Z\d]{50,}/]),
  {
    kind: "password",
    hint: ["$"],
    pattern: /\$(?:[156y]|2[aby]|apr1|argon2i?d?)\$[\w$./=,+]{20,200}/g,
    accept: looksRandom,
  }, // as crypt hashes it
];
