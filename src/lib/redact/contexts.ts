// Credentials known by where they stand: in a URL, a header, a command line, a statement or a sentence.

import type { Rule } from "./rules.ts";
import { isLiteral, isPlaceholder, looksInvented, looksRandom } from "./values.ts";

/** A shell word, quoted or not. */
const ARGUMENT = /(?:\\?"([^"\n]{1,256}?)(?=\\?")|'([^'\n]{1,256})(?=')|([^\s"'`<|-][^\s"'`]{0,255}))/.source;
const QUOTED = /\\?["']([^"'\n]{1,256}?)(?=\\?["'])/.source;
/** The rest of one command, across continued lines. */
const OPTIONS = /(?:[^\n|;&]|(?<=\\\r?)\n){0,200}?\s/.source;

function command(program: RegExp, flag: RegExp): Rule {
  const pattern = new RegExp(`\\b(?:${program.source})(?=\\s)${OPTIONS}(?:${flag.source})${ARGUMENT}`, "g");
  return { kind: "password", hint: program, pattern, accept: isLiteral };
}

function quotedAfter(hint: RegExp, lead: RegExp): Rule {
  return { kind: "password", hint, pattern: new RegExp(`(?:${lead.source})${QUOTED}`, "gi"), accept: isLiteral };
}

const isGenerated = (value: string): boolean => !isPlaceholder(value) && looksRandom(value);
const isInvented = (value: string): boolean => !isPlaceholder(value) && looksInvented(value);

const URLS: Rule[] = [
  {
    kind: "password", // scheme://user:password@host; the last @ counts, as people forget to escape theirs
    hint: /@/,
    pattern: /:\\?\/\\?\/[^\s:/"'<>]{0,128}:(?!\d{1,5}[/?])([^\s/"'`]{1,256}|[^\s@"'`]{1,128})(?=@[\w[${/])/g,
    accept: isLiteral,
  },
  { kind: "token", hint: /@/, pattern: /https?:\/\/([\w-]{20,256})(?=(?::x-oauth-basic|:)?@)/g, accept: isGenerated },
  { kind: "password", hint: /@tcp/, pattern: /\w:([^\s:"'`]{1,128})(?=@tcp\()/g, accept: isLiteral }, // Go's MySQL DSN
  {
    kind: "password", // Oracle's user/password@database
    hint: /jdbc:|sqlplus|[ei][xm]pdp/,
    pattern:
      /(?:jdbc:oracle:\w{3,4}:|(?:sqlplus|expdp|impdp) (?:-\w )?)\w{1,64}\/([^\s"']{1,128}(?=@)|[^\s"']{1,128})/g,
    accept: isLiteral,
  },
  {
    kind: "token", // Slack, Discord and Feishu webhooks
    hint: /hook/,
    pattern:
      /(?:hooks\.slack\.com\/(?:services|workflows|triggers)|\/api\/webhooks\/\d{1,30}|\/bot\/v2\/hook)\/([\w/-]{16,})/g,
    accept: isGenerated,
  },
];

const HEADERS: Rule[] = [
  {
    kind: "token",
    hint: /authorization/i,
    pattern:
      /authorization[\\"'\]]{0,4} ?(?:[:=,]|=>)? {0,8}[\\"'`]{0,4}(?:(?:bearer|basic|token|bot|api-?key|negotiate|ntlm) {1,8})?([\w+/.~=-]{8,})/gi,
    accept: (value, match) =>
      isGenerated(value) || (/(?:bearer|basic) /i.test(match[0]) && !isPlaceholder(value) && /:/.test(match[0])),
  },
  { kind: "token", hint: /bearer/i, pattern: /\bbearer {1,8}([\w+/.~=-]{15,}[\w=])/gi, accept: isGenerated },
  {
    kind: "cookie",
    hint: /cookie|curl /i,
    pattern:
      /=(?<=(?:cookie(?:\\?["']\]?)? ?[:=,]|--cookie |curl [^\n]{0,200} -b )[ \\"']{0,4}(?:[^\n"';]{1,512}; ?){0,40}([\w.%-]{1,64})=)([^\s;"'`\\]{6,})/gi,
    accept: (value, { 1: name = "" }) =>
      !/^(?:path|domain|expires|max-age|samesite)$/i.test(name) &&
      (isGenerated(value) || (/sess|sid|auth|token/i.test(name) && isLiteral(value))),
  },
];

const COMMANDS: Rule[] = [
  command(/mysql\w{0,8}|mariadb(?:-dump)?|7za?|rar|unrar/, /-p/),
  command(/sshpass/, /(?<=sshpass\s+)-p ?/),
  command(/(?:docker|podman|helm registry|az|oc|cf) login|mongo(?:sh|dump|restore|export|import)?/, /-p +/),
  command(/redis-cli|valkey-cli/, /-a +/),
  command(/sqlcmd|bcp|zip|unzip|ipmitool|mosquitto_[ps]ub/, /-P +/),
  command(/ldap(?:search|add|modify|delete|whoami)/, /-w +/),
  command(/openssl/, /pass:|-k +/),
  command(/smbclient/, /-U ?[\w\\/]{1,64}%/),
  command(/htpasswd/, /-[A-Za-z]{0,3}b[A-Za-z]{0,3} \S{1,128} \S{1,64} /),
  command(/rabbitmqctl/, /(?:add_user|change_password) \S{1,64} /),
  {
    kind: "password",
    hint: /curl|http/,
    pattern:
      /\b(?:curl|https?)\s(?:[^\n|;]|(?<=\\\r?)\n){0,300}?(?<=\s)(?:-[a-zA-Z]{0,3}[uU] ?|-a |--(?:proxy-user|user|auth)[ =])\\?["']?[^\s:"']{0,128}:([^\s"'`\\]{1,256})/g,
    accept: isLiteral,
  },
  {
    kind: "password",
    hint: /chpasswd|sudo -S|-stdin/,
    pattern:
      /\becho ["']?(?:\w{1,32}:)?([^\s"']{1,128})(?=["']? ?\| ?(?:(?:sudo )?chpasswd|sudo -S|[^\n|]{0,120}-stdin))/g,
    accept: isLiteral,
  },
];

const STATEMENTS: Rule[] = [
  quotedAfter(/identified/i, /\bidentified (?:with \w{1,40} )?(?:by|as) (?:password )?/),
  quotedAfter(
    /password/i,
    /\b(?:user|role|with|login|encrypted) (?:\S{1,64} )?password (?=')|\bset password for \S{1,128} ?= ?/,
  ),
  quotedAfter(/SecureString/, /ConvertTo-SecureString (?:-String )?/),
  quotedAfter(
    /auth|login|credential|getConnection/i,
    /(?:auth ?= ?|BasicAuth|\.login|\.auth|Credentials?|getConnection)\((?:[^\s,]{1,200}, ?)?["'][^"'\n]{1,64}["'], ?/,
  ),
  { kind: "password", hint: /IDENTIFIED/, pattern: /IDENTIFIED BY (\w[\w#$]{2,127})/g, accept: isLiteral },
  {
    kind: "password", // netrc on one line
    hint: /password/,
    pattern: /\b(?:machine \S{1,128}|default)\s{1,8}(?:login \S{1,128}\s{1,8})?password (\S{1,256})/g,
    accept: (value, match) => match[0].includes("login ") ? isLiteral(value) : isInvented(value),
  },
  {
    kind: "password",
    hint: /:5432:/,
    pattern: /^[\w.*-]{1,128}:5432:[\w*-]{1,64}:[\w-]{1,64}:(\S+)/gm,
    accept: isLiteral,
  }, // pgpass
  {
    kind: "password",
    hint: /\$/,
    pattern: /\$(?:2[aby]\$\d\d|apr1|[156y]|argon2id?)\$[\w./$=,+]{22,}/g,
    accept: isGenerated,
  }, // crypt
];

const PROSE: Rule[] = [
  {
    kind: "password",
    hint: /pass|pwd/i,
    pattern:
      /\b(?:pass(?:word|phrase|code|wd)|pwd)(?: (?:for|of|on|to)(?: \S{1,40}){1,4}?)?(?:(?: is| was| to|'s)(?: now| still| set to)?:? |: | )(?:["'`“]([^\s"'`”]{4,128})(?=["'`”])|([^\s"'`]{3,127}[^\s"'`.,;:)]))/gi,
    accept: isSpokenPassword,
  },
  {
    kind: "secret",
    hint: /key|token|secret/i,
    pattern: /\b(?:key|token|secret)(?: (?:for|of)(?: \S{1,40}){1,3}?)?(?: is| was):? ["'`“]?([\w+/=.-]{11,}[\w=])/gi,
    accept: isGenerated,
  },
  {
    kind: "password",
    hint: /密[码碼]|口令|授权码/,
    pattern:
      /(?:密[码碼]|口令|授权码)(?:\*\*|["'])?[已就还都修更]{0,2}(?:[是为為]|(?:改|设置?|重置)[为成])?[ :：=＝]{0,4}["'`“‘「【]?([!#-&(-_a-~]{3,127}[!#-&*+\--:<-_a-~])/g,
    accept: (value, match) => isInvented(value) || (/[是为為成:：=＝]/.test(match[0]) && isLiteral(value)),
  },
  {
    kind: "secret",
    hint: /[密秘私][钥鑰]|令牌|[是为]/,
    pattern:
      /(?:[密秘私][钥鑰]|令牌|key|token|secret)["']? ?[是为為]?[ :：=＝]{0,4}(?<![a-z] ?[:=]? ?)["'`“‘「【]?([\w+/=.-]{8,})/gi,
    accept: isInvented,
  },
];

/** Quotes or an invented word mark the password; a plain word counts only in "my password is word." */
function isSpokenPassword(value: string, match: RegExpExecArray): boolean {
  if (isPlaceholder(value) || /^(?:[\w$]+[.(][A-Za-z_)]|[([{<]|(?:sha|md|utf|base|argon)-?\d|\d+-[a-z])/i.test(value)) {
    return false;
  }
  const lead = match[0].slice(0, -value.length);
  if (!/ (?:is|was|to)\b|'s| for /.test(lead)) return value.length >= 6 && /\d/.test(value) && !lead.includes(":");
  if (looksInvented(value) || /["'“]$/.test(lead)) return true;
  const end = match.index + match[0].length;
  return / is:? $/.test(lead) && /^(?:[.,]?(?:\r?\n|$)|[.,] )/.test(match.input.slice(end, end + 3)) &&
    !STATE.test(value);
}

const STATE =
  /(?:ed|ing|ble|ive|ent|ant|ory|ary|ly|al|less)$|^(?:correct|right|valid|weak|strong|short|long|blank|safe|secure|insecure|fine|good|known|given|shown|stolen|lost|gone|there|below|above|plaintext|private|public|unique|simple|okay)$/i;

export const CONTEXT_RULES: readonly Rule[] = [...URLS, ...HEADERS, ...COMMANDS, ...STATEMENTS, ...PROSE];
