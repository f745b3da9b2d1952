// Decides from a setting's name whether its value is a secret.

import { wordsOf } from "./shapes.ts";
import type { Kind } from "./spans.ts";

export interface SecretName {
  kind: Kind;
  /** The name has harmless meanings too (a parser's token, a test's pass), so the value must look generated. */
  ambiguous: boolean;
  /** It may be a wallet's list of words, whatever those are. */
  isPhrase?: boolean;
  /** The name is just "key" or the like, under which a digest or a UUID is an id. */
  isGeneric?: boolean;
  /** A service makes it, so it is never plain words. */
  isIssued?: boolean;
}

/** Every secret name holds one of these. */
export const NAME_HINT =
  /pass|pw|secret|token|key|auth|cred|psk|sess|signing|amz-sig|pin|pat|salt|mnemonic|phrase|seed|pepper|jwt|hmac|community|kennwort|wachtwoord|contrase|senha|パスワード|비밀번호|пароль|助记词|密|口令|令牌|秘钥|私钥|授权码/i;

/** Matched against the name's words joined by spaces. The first match decides. */
const NAMES: readonly [RegExp, Kind, ("ambiguous" | "phrase")?][] = [
  [
    /(?:pass ?(?:word|wd|wort|phrase|code)s?|de passe|wachtwoord|pwd|\bpsk|pre ?shared ?key|\bpin code|密码|密碼|口令|授权码|kennwort|contraseña|senha|パスワード|비밀번호|пароль)$/,
    "password",
  ],
  [/(?:require|master|store|key|db|ssh|bind|root|admin|smtp|mail|ftp|redis|mysql|user) ?(?:pass|pw)$/, "password"],
  [/(?:^| )pw$|^masterauth$|(?:default|become|sudo|auth|login|proxy|database|pg|mongo|vpn|wifi) pass$/, "password"],
  [/(?:^| )(?:pass|pin|(?:r[ow])?community)$/, "password", "ambiguous"],
  [/(?:mnemonic(?: phrase)?|(?:seed|recovery|backup|secret) (?:phrase|words)|wallet seed|助记词)$/, "secret", "phrase"],
  [/priv(?:ate)? ?key$|client key$|私钥$/, "private key"],
  [/(?:api|access|app|secret|account|subscription|licen[sc]e|auth|service|admin) ?keys?$|[密秘]钥$/, "api key"],
  [/(?:secret(?: string)?|(?:signing|encryption|master|hmac|jwt|session|shared|aes|unseal|recovery) ?key)$/, "secret"],
  [/(?:access|auth|api|refresh|bearer|bot|session|private|security|github|npm|vault) ?tokens?$|令牌$/, "token"],
  [/token$|(?:^| )(?:auth|pat|jwt|amz signature)$|sess(?:ion)? ?id$/, "token", "ambiguous"],
  [
    /(?:^| )(?:key|secrets|credentials?|creds|salt|pepper|signing|hmac)$|otp seed$|(?:vault|role) secret id$/,
    "secret",
    "ambiguous",
  ],
];

const HARMLESS_KEYS =
  /\b(?:public(?: key)?|pub|publishable|cache|primary|foreign|sort|partition|idempotency|request|change|lock|page|pagination|starting|next(?: \w+)?|continuation|object|s 3|row|site|host|gpg|hash|dedupe?|lookup|index|registry|project|issue|sec web socket) (?:key|token)s?$/;
/** A switch or an action, whatever it is about, or a name that only sounds like a secret's. */
const NO_SECRET = /^(?:is|has|use|show|hide|no|allow|forgot|reset|generate) |^oldpwd$|(?:low|high|band) pass$/;

/** Endings that say which copy or encoding of the secret this is. */
const QUALIFIERS =
  /(?: (?:\d+|v|prod|production|dev|test|staging|live|old|new|value|data|base|b|hex|plain|raw|confirmation)){1,3}$/;

/** `TOKEN_GITEA` says whose secret it is, and `TOKEN_URL` something about one. */
const LEADING_LABEL = /^(?:[a-z]+ )?(?:password|secret|token|api ?key) (?:for )?[a-z]+$/;
const ATTRIBUTE =
  / (?:ids?|name|file|path|dir|ur[li]|arn|type|hash|sha|digest|address|chars|charset|alphabet|regex|pattern|re|prefix|header|version|algorithm)$/;

/** Whether words, joined by spaces, end in the name of a key or token that opens nothing. */
export function isHarmless(words: string): boolean {
  return HARMLESS_KEYS.test(words);
}

export function classifyName(name: string): SecretName | undefined {
  if (!NAME_HINT.test(name)) return undefined;
  const words = wordsOf(name.slice(-80).replace(/ \([^()]*\)$/, "")).join(" ").replace(QUALIFIERS, "");
  if (NO_SECRET.test(words) || isHarmless(words)) return undefined;
  const entry = NAMES.find(([pattern]) => pattern.test(words));
  if (!entry) {
    return LEADING_LABEL.test(words) && !ATTRIBUTE.test(words) ? { kind: "secret", ambiguous: true } : undefined;
  }
  // As the end of an environment variable's name, PASS and TOKEN mean nothing else.
  const [, kind, doubt] = entry;
  const ambiguous = doubt !== undefined && !/[A-Z]_(?:PASS|TOKEN)$/.test(name);
  const isGeneric = /^(?:key|secrets|credentials?|creds|salt|signing)$/.test(words);
  const isIssued = /(?:token|api ?key|(?:private|access|service|app|auth|client) key)s?$/.test(words);
  return { kind, ambiguous, isPhrase: doubt === "phrase", isGeneric, isIssued };
}
