// Words that are shaped like a secret, in any layout or language. The less telling the shape, the more plainly the
// words around it must speak of a secret.

import { Buffer } from "node:buffer";
import { isHarmless } from "./names.ts";
import { type Rule, textAfter, textBefore } from "./rules.ts";
import { LONG_WORD, looksLikeKey, looksLikePassword, looksLikeStrongPassword, looksRandom, wordsOf } from "./shapes.ts";
import { isPlaceholder } from "./values.ts";

const PASSWORD =
  /pass(?:word|wd|wort|phrase| ?[:=])|de passe|\bpwd?\b|\b(?:creds|credentials|login:|secret \d|AUTH )|contraseña|senha|密[码碼]|口令|パスワード|비밀번호|пароль/i;
const PASSWORD_FOLLOWS = /^["'`]? as (?:the|my|its|your) pass|^["'`]? ?[|>] [^\n]{0,40}(?:pass|secret|base64|-stdin)/;
const LOGIN =
  /(?<![a-z])(?:passw|pwd|secret|auth|cred|log ?[io]n|sign ?in|ssh |user|admin|root|account|connect\b|(?:en|de)crypt|net use)|@[\w.-]+:|[账帐][号户]|用户|登录/i;
/** A command that names a user, as far as the flag for the password. */
const LOGIN_FLAGS = / (?:-[uU] ?|--user(?:name)?[ =]|\/u:)\S[^\n|;&]* (?:-[pPw] +|\/p:)["']?$/;
/** A call that logs in, as far as an argument after its first, or one that hashes a password. */
const LOGIN_CALL =
  /(?:connect|login|auth|bind|user|begin|open|load\b|client|redis)\w{0,20}\([^()\n]{1,100}, ?["']$|crypt\.\w{1,20}\(b?["']$/i;

const OF_A_SECRET =
  /^(?:(?:api|auth|access)?(?:key|token)s?|secrets?|pass(?:word|wd)?|auth|authorization|bearer|creds|credentials?|login|wallet|accounts|rand|t?otp|cipher|encrypt|appid|webhook)$|[密秘私][钥鑰]|令牌/;
const OF_SOMETHING_ELSE =
  /^(?:ids?|uuid|guid|sha|md|hash(?:es)?|digest|checksum|integrity|fingerprint|commit|revision|etag|nonce|cursor|marker|public|pub|ssh|certificate|cert|signature|sig|arn|data|image|src|href|request|trace|version|serial|json)$/;

/** Many keys are, and so are all digests and UUIDs. */
const OF_ONE_CASE = /^(?:(?:0x)?[a-f\d]{32,128}|[a-z\d]{20,64}|[A-Z2-7]{16,64}|[a-f\d]{8}-[a-f\d-]{27})$/;
/** The key of a map, something about a key, or where something happened. */
const BEFORE_A_DIGEST =
  /(?:(?<!\w ?)key["']?\s*[:=]|_key_\w+|\b(?:in|at|by|of|on|for|from|since|user|account))\s*["'`]?$/i;
/** In a manifest, what follows a file's name is its digest. */
const FILE_ENTRY = /\.(?:[cm]?js|css|html|map|wasm|zip|t?gz|whl|jar|png|svg)["']? ?[:=] ?["']?$/;
const CLIENT_CALL = /client[^()\n]{0,30}\([^()\n]*["']$/i;

export const NEARBY_RULES: readonly Rule[] = [
  {
    kind: "password",
    hint: /[A-Za-z][!@#$%^&*-]?\d|\d[!@#$%^&*]?[A-Za-z]/,
    pattern:
      /(?<=^|[\s"'`:,|=>\]\u3000-\uffef]|[\s:]\w{1,30}\/)(?<!\w::)(?=[^\s\d]{0,39}\d)[A-Za-z\d][\w!@#$%^&*+?~-]{7,39}(?=[\s"'`|<\u3000-\uffef]|\\[rn]|,|[.;)]?$|[.;)] )/gm,
    accept: (word, match) => looksLikePassword(word) && isUsedAsPassword(word, match) && !isPlaceholder(word),
  },
  {
    kind: "secret",
    hint: LONG_WORD,
    pattern:
      /(?<=^|[\s"'`:|=>\]\u3000-\uffef])(?<!\w::|youtube\.com\/\S{1,60})(?=[\w+/.~-]{0,60}\d)[\w+](?:[\w+/~-]|\.(?=\w)){15,1023}={0,2}(?=[\s"'`|<&\\\u3000-\uffef]|[.,;)]?$|[.,;)] )/gm,
    accept: (word, match) => isUsedAsKey(word, match) && !isPlaceholder(word),
  },
];

function isUsedAsPassword(word: string, match: RegExpExecArray): boolean {
  const [before, after] = [textBefore(match, 100), textAfter(match, 60)];
  // In a blob of encoded data, a mention is chance.
  if (/^[!-~]{100}/.test(before) && !before.includes('"')) return false;
  if (PASSWORD.test(lastLines(before.slice(-60))) || PASSWORD_FOLLOWS.test(after)) return true;
  if (LOGIN_CALL.test(before) || LOGIN_FLAGS.test(before)) return true;
  return word.length <= 24 && looksLikeStrongPassword(word) && LOGIN.test(lastLines(before) + after);
}

function isUsedAsKey(word: string, match: RegExpExecArray): boolean {
  const isDigest = OF_ONE_CASE.test(word) && /[a-z]/i.test(word) && looksRandom(word);
  if (!(isDigest || looksLikeKey(word)) || /abcdef/i.test(word)) return false;
  // A sentence in base64 is no key, and any other text in it is one only if it is called so.
  const decoded = Buffer.from(word, "base64").toString();
  if (/^[!-~]+ [ -~]+$/.test(decoded)) return false;
  const before = lastLines(textBefore(match, 80));
  if (FILE_ENTRY.test(before)) return false;
  const words = wordsOf(before);
  // The last word that says what follows decides.
  const last = words.findLastIndex((one) => OF_A_SECRET.test(one) || OF_SOMETHING_ELSE.test(one));
  if (last < 0) return isDigest ? CLIENT_CALL.test(before) : standsAlone(word, match) && !/^[ -~\s]+$/.test(decoded);
  if (!OF_A_SECRET.test(words[last] ?? "") || isHarmless(words.slice(0, last + 1).join(" "))) return false;
  if (!isDigest) return true;
  const startsRow = before.endsWith("\n") && /^[ \t]/.test(textAfter(match, 1));
  return words.length - last <= 4 && !startsRow && !BEFORE_A_DIGEST.test(before);
}

/** Longer than ids are, and neither a shuffled alphabet nor encoded data. */
function standsAlone(word: string, match: RegExpExecArray): boolean {
  const neighbours = `${textBefore(match, 60)} ${textAfter(match, 60)}`;
  const isData = /[\w+/]{32}/.test(neighbours);
  return /^(?=.*[A-Za-z\d]{30})[\w.~-]{32,256}$/.test(word) && new Set(word).size < word.length && !isData;
}

/** This line, and the last one before it that is not empty. */
function lastLines(text: string): string {
  return text.split(/\n\s*/).slice(-2).join("\n");
}
