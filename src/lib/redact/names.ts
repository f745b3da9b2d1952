// Decides from a setting's name whether its value is a secret.

import type { Kind } from "./spans.ts";

export interface SecretName {
  kind: Kind;
  /** The name has harmless meanings too (a parser's token, a test's pass), so the value must look generated. */
  ambiguous: boolean;
  /** It may be a wallet's list of words, whatever those are. */
  isPhrase?: boolean;
  /** The name is just "key" or the like, under which a digest or a UUID is an id. */
  isGeneric?: boolean;
}

/** Every secret name holds one of these. */
export const NAME_HINT =
  /pass|pw|secret|token|key|auth|cred|psk|sess|sig|pin|pat|salt|mnemonic|phrase|seed|pepper|kennwort|contrase|senha|パスワード|비밀번호|пароль|助记词|密|口令|令牌|秘钥|私钥|授权码/i;

/** Matched against the name's words joined by spaces. The first match decides. */
const NAMES: readonly [RegExp, Kind, ("ambiguous" | "phrase")?][] = [
  [
    /(?:pass ?(?:word|wd|wort|phrase|code)s?|pwd|\bpsk|pre ?shared ?key|\bpin code|密码|密碼|口令|授权码|kennwort|contraseña|senha|パスワード|비밀번호|пароль)$/,
    "password",
  ],
  [/(?:require|master|store|key|db|ssh|bind|root|admin|smtp|mail|ftp|redis|mysql|user) ?(?:pass|pw)$/, "password"],
  [/(?:^| )pw$|^masterauth$|(?:default|become|sudo|auth|login|proxy|database|pg|mongo|vpn|wifi) pass$/, "password"],
  [/(?:^| )(?:pass|pin)$/, "password", "ambiguous"],
  [/(?:mnemonic(?: phrase)?|(?:seed|recovery|backup|secret) (?:phrase|words)|wallet seed|助记词)$/, "secret", "phrase"],
  [/priv(?:ate)? ?key$|client key$|私钥$/, "private key"],
  [/(?:api|access|app|secret|account|subscription|licen[sc]e|auth|service|admin) ?keys?$|[密秘]钥$/, "api key"],
  [/(?:secret|(?:signing|encryption|master|hmac|jwt|session|shared|aes|unseal|recovery) ?key)$/, "secret"],
  [/(?:access|auth|api|refresh|bearer|bot|session|private|security|github|npm|vault) ?tokens?$|令牌$/, "token"],
  [/token$|(?:^| )(?:auth|sig|pat|amz signature)$|sess(?:ion)? ?id$/, "token", "ambiguous"],
  [/(?:^| )(?:key|secrets|credentials?|creds|salt|pepper|signing)$|otp seed$/, "secret", "ambiguous"],
];

const HARMLESS_NAMES =
  /^(?:is|has|use|show|hide|no|allow|forgot|reset) |^oldpwd$|\b(?:public|pub|publishable|cache|primary|foreign|sort|partition|idempotency|page|next|continuation|object|row|site|host|gpg|hash|dedupe?|lookup|index|routing|registry|project|issue) (?:key|token)$/;

/** Endings that say which copy or encoding of the secret this is. */
const QUALIFIERS =
  /(?: (?:\d+|prod|production|dev|test|staging|live|old|new|value|data|base|b|hex|plain|raw|confirmation)){1,3}$/;

/** `TOKEN_GITEA` says whose secret it is, and `TOKEN_URL` something about one. */
const LEADING_LABEL = /^(?:[A-Z]+_)?(?:PASSWORD|SECRET|TOKEN|API_?KEY)_(?:FOR_)?[A-Z]+$/;
const ATTRIBUTE =
  /_(?:ID|NAME|FILE|PATH|DIR|UR[LI]|TYPE|HASH|SHA|ADDRESS|CHARS|CHARSET|ALPHABET|REGEX|PATTERN|RE|PREFIX|HEADER)$/;

function leadingLabelOf(name: string): SecretName | undefined {
  return LEADING_LABEL.test(name) && !ATTRIBUTE.test(name) ? { kind: "secret", ambiguous: true } : undefined;
}

export function wordsOf(text: string): string[] {
  return (text.match(/[A-Z]?[a-zñ]+|[A-Z]+(?![a-z])|\d+|[\u0400-\u04ff\u30a0-\u30ff\u4e00-\u9fff\uac00-\ud7af]+/g) ??
    []).map((word) => word.toLowerCase());
}

export function classifyName(name: string): SecretName | undefined {
  if (!NAME_HINT.test(name)) return undefined;
  const words = wordsOf(name.slice(-80).replace(/ \([^()]*\)$/, "")).join(" ").replace(QUALIFIERS, "");
  if (HARMLESS_NAMES.test(words)) return undefined;
  const entry = NAMES.find(([pattern]) => pattern.test(words));
  if (!entry) return leadingLabelOf(name);
  // As the end of an environment variable's name, PASS and TOKEN mean nothing else.
  const [, kind, doubt] = entry;
  const ambiguous = doubt !== undefined && !/[A-Z]_(?:PASS|TOKEN)$/.test(name);
  return { kind, ambiguous, isPhrase: doubt === "phrase", isGeneric: kind === "secret" && !words.includes(" ") };
}
