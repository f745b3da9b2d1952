// Credentials given away in a sentence, in English or Chinese.

import type { Rule } from "../rules.ts";
import { looksInvented, looksLikePassphrase } from "../shapes.ts";
import { isGenerated, isInvented, isLiteral, isPlaceholder } from "../values.ts";

const PASSWORD = /\b(?:pass(?:word|phrase|code|wd)|pwd|pw)/.source;
const SUBJECT = /(?: (?:for|of|on|to)(?: \S{1,40}){1,4}?)?/.source;
const VERB = /(?:(?: is| was| to|'s)(?: now| still| set to)?:?|(?<!password):) /.source;
const SPOKEN =
  /(?:\*\*)?(?:["'`“]([^\s"'`”][^\n"'`”]{2,126}[^\s"'`”])(?=["'`”])|([^\s"'`]{3,127}[^\s"'`.,;:)*]))/.source;

const KEY_MENTION = /(?:api|access|unseal|recovery)[ _-]?key|secret|token\b/i;

const TECHNICAL_TERM = /^(?:[\w$]+\]?[.(][A-Za-z_)]|[([{<]|\w+\|\d+$|(?:sha|md|utf|base|argon|pbkdf)-?\d|\d+-[a-z])/i;
const ABOUT_A_SECRET = /(?:\b|_)(?:id|name|hash|sha\d*|digest|fingerprint|commit|version|type|file|path|at|see)\b/i;
const CODE_OR_LINK = /:\/\/|::|^[\w.]+\(.*\);?$|^[<[{]|^\d[\d:.TZ-]+$/;
/** What a password can be said to be. */
const ADJECTIVE =
  /(?:ed|ing|ble|ive|ent|ant|ory|ary|ly|al|less)$|^(?:correct|right|valid|weak|strong|short|long|blank|safe|(?:in)?secure|fine|good|known|chosen|given|shown|stolen|lost|gone|there|below|above|plaintext|private|public|unique|simple|okay)$/i;

export const PROSE_RULES: readonly Rule[] = [
  {
    kind: "password", // the password for the database is ...
    hint: ["pass", "pw"],
    pattern: new RegExp(`${PASSWORD}${SUBJECT}${VERB}${SPOKEN}`, "gi"),
    accept: isSpokenPassword,
  },
  {
    kind: "password", // log in with password ...
    hint: ["pass", "pw"],
    pattern: new RegExp(`${PASSWORD} ${SPOKEN}`, "gi"),
    accept: (value) => value.length >= 6 && /\d/.test(value) && !isPlaceholder(value) && !TECHNICAL_TERM.test(value),
  },
  {
    kind: "password",
    hint: ["pin "],
    pattern: /\bPIN(?: code)? (?:is|was|to):? (\d{4,8})\b/g,
  },
  {
    kind: "secret",
    hint: ["phrase", "mnemonic"],
    pattern: /(?:(?:seed|recovery) phrase|mnemonic)(?: is|:)\s{1,8}((?:[a-z]{3,8} ){11,23}[a-z]{3,8})(?=\.?$)/gim,
  },
  {
    kind: "secret", // a phrase about a secret, a colon, and a generated word that ends the clause
    hint: ["pass", "key", "token", "secret"],
    pattern: new RegExp(
      `(?:${PASSWORD}|${KEY_MENTION.source})((?: [\\w@.'%-]{1,40}){1,6}):\\s{1,8}([^\\s"'\`]{9,255}[^\\s"'\`.,])(?=[.,]?$|[.,] )`,
      "gim",
    ),
    accept: (word, match) => isGenerated(word) && !ABOUT_A_SECRET.test(match[1] ?? "") && !CODE_OR_LINK.test(word),
  },
  {
    kind: "secret",
    hint: ["key", "token", "secret"],
    pattern: new RegExp(
      `\\b(?<!(?:cache|primary|public|host|object) )(?:key|token|secret)${SUBJECT} (?:is|was):? ["'\`“]?([\\w+/=.-]{11,}[\\w=])`,
      "gi",
    ),
    accept: isGenerated,
  },
  {
    kind: "password",
    hint: ["密码", "密碼", "口令", "授权码"],
    pattern:
      /(?:密[码碼]|口令|授权码)(?:\*\*|["'])?[已就还都修更]{0,2}(?:[是为為]|(?:改|设置?|重置)[为成]了?)?[ :：=＝]{0,4}["'`“‘「【]?([!#-&(-_a-~]{3,127}[!#-&*+\--:<-_a-~])/g,
    accept: (value, match) => isInvented(value) || (/[是为為成:：=＝]/.test(match[0]) && isLiteral(value)),
  },
  {
    kind: "password", // account root / ...
    hint: ["账", "帐", "用户名", "account", "login", "log in", "signin", "sign in", "cred"],
    pattern:
      /(?:[账帐][号户]|用户名|\b(?:account|(?:log|sign) ?in|cred(?:ential)?s?)\b)(?:是|为| is|(?: \S{1,40}){0,4}? (?:with|as|using))?[ :：]{0,3}[\w.@-]{2,40}(?: \/ |／|(?<=[^ -~][ :]?[\w.@-]{2,40})\/)([!#-&(-~]{5,127}[\w!@#$%^&*])/gi,
    accept: (value) => isInvented(value) || looksLikePassphrase(value),
  },
  {
    kind: "secret",
    hint: ["钥", "鑰", "令牌", "是", "为", "為"],
    pattern:
      /(?:(?:[密秘私][钥鑰]|令牌)["'）]?[是为為]?|(?:key|token|secret) ?[是为為])[ :：=＝]{0,4}["'`“‘「【]?([\w+/=.-]{8,})/gi,
    accept: isInvented,
  },
];

/** Quotes or an invented word mark the password. A plain word counts only where "is" and it end the clause. */
function isSpokenPassword(value: string, { 0: phrase, index, input }: RegExpExecArray): boolean {
  if (!isLiteral(value) || TECHNICAL_TERM.test(value)) return false;
  const lead = phrase.slice(0, -value.length);
  if (looksInvented(value) || looksLikePassphrase(value) || /["'“]$/.test(lead)) return true;
  const after = input.slice(index + phrase.length, index + phrase.length + 3);
  return / is:? $/.test(lead) && /^(?:[.,]?(?:\r?\n|$)|[.,] )/.test(after) && !ADJECTIVE.test(value);
}
