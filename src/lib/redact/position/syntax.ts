// Credentials known by where they stand: in a URL, a header, a command line or a statement.

import { type Hint, type Rule, textBefore } from "../rules.ts";
import { looksLikeKey } from "../shapes.ts";
import { isGenerated, isInvented, isLiteral, isPlaceholder } from "../values.ts";

/** A shell word, quoted or not. */
const ARGUMENT =
  /(?:\\?"([^"\n]{1,256}?)(?=\\?")|'([^'\n]{1,256})(?=')|([^\s"'`<|-](?:(?!<\/\w+>)[^\s"'`]){0,255}))/.source;
const QUOTED = /\\?["']([^"'\n]{1,256}?)(?=\\?["'])/.source;
/** The rest of one command, across continued lines. */
const OPTIONS = /(?:[^\n|;&]|(?<=\\\r?)\n){0,200}?\s/.source;

/** `programs` are parted by bars. */
function command(programs: string, flag: RegExp): Rule {
  const pattern = new RegExp(`\\b(?:${programs})(?=\\s)${OPTIONS}(?:${flag.source})${ARGUMENT}`, "g");
  return { kind: "password", hint: programs.split("|"), pattern, accept: isLiteral };
}

function quotedAfter(hint: Hint, lead: RegExp): Rule {
  return { kind: "password", hint, pattern: new RegExp(`(?:${lead.source})${QUOTED}`, "gi"), accept: isLiteral };
}

const URLS: Rule[] = [
  {
    kind: "password", // scheme://user:password@host; the last @ counts, as people forget to escape theirs
    hint: ["@"],
    pattern: /:\\?\/\\?\/[^\s:/"'<>]{0,128}:(?!\d{1,5}[/?,])([^\s/"'`]{1,256}|[^\s@"'`]{1,128})(?=@[\w[${/])/g,
    accept: (value, match) => value.length >= 3 && (isLiteral(value) && !isExampleLogin(value, match)),
  },
  { kind: "token", hint: ["@"], pattern: /https?:\/\/([\w-]{20,256})(?=(?::x-oauth-basic|:)?@)/g, accept: isGenerated },
  {
    kind: "password", // the same without a scheme, as in Go's MySQL DSN or a proxy's address
    hint: ["@"],
    pattern: /\w(?<!\bsips?):([^\s:/"'`]{1,128})(?=@(?:tcp\(|[\w.-]{1,80}:\d{2,5}\b))/g,
    accept: isLiteral,
  },
  {
    kind: "password", // Oracle's user/password@database
    hint: ["jdbc:", "sqlplus", "expdp", "impdp"],
    pattern:
      /(?:jdbc:oracle:\w{3,4}:|(?:sqlplus|expdp|impdp) (?:-\w )?)\w{1,64}\/([^\s"']{1,128}(?=@)|[^\s"']{1,128})/g,
    accept: isLiteral,
  },
  {
    kind: "token", // Slack, Discord and Feishu webhooks
    hint: ["hook"],
    pattern:
      /(?:hooks\.slack\.com\/(?:services|workflows|triggers)|\/api\/webhooks\/\d{1,30}|\/bot\/v2\/hook)\/([\w/-]{16,})/g,
    accept: isLiteral,
  },
  {
    kind: "token", // a link that is its own key
    hint: ["://"],
    pattern: /(?<=\/)[\w-]{24,256}(?=[\s/?#"'`<>),]|\.?$|\.\s)/gm,
    accept: (segment, match) => looksLikeKey(segment) && !isPlaceholder(segment) && isInPrivateUrl(match),
  },
  {
    kind: "token", // in hex, which is mostly a digest, only where the path says what it is for
    hint: ["://"],
    pattern:
      /\/(?:v\d|\w{0,12}[hH]ooks?|tokens?|reset(?:-password)?|invite|verify|confirm|share|ping)\/([a-f\d]{32,64}|[a-f\d]{8}-[a-f\d-]{27})(?![\w-])/g,
    accept: (_, match) => isInPrivateUrl(match),
  },
  {
    kind: "token", // OAuth's code, and other one-time parameters
    hint: ["code=", "ticket=", "sig=", "signature=", "otp="],
    pattern: /[?&](?:(?:auth_?|access_?)?code|ticket|sig(?:nature)?|otp)=([\w%./~+=-]{12,})/gi,
    accept: isGenerated,
  },
];

/** Sites whose addresses name public things by a random id. */
const PUBLIC_IDS =
  /^[^/]*(?:google(?:usercontent)?\.com|github(?:usercontent)?\.com|youtube\.com|ietf\.org|kernel\.org|gnu\.org)\/|\/(?:ipfs|commits?|blob|images?|assets|static|badges?|wiki)\//;

function isExampleLogin(password: string, { 0: login, input, index }: RegExpExecArray): boolean {
  const isTrivial = password.length < 4 || !isInvented(password);
  return isTrivial && login.length < 16 && input.startsWith("@example.", index + login.length);
}

function isInPrivateUrl(match: RegExpExecArray): boolean {
  const url = /\b(?:https?|wss?|rtmps?):\/\/([^\s"'<>()?#]+)$/.exec(textBefore(match, 200))?.[1];
  return url !== undefined && !PUBLIC_IDS.test(url);
}

const HEADERS: Rule[] = [
  {
    kind: "token",
    hint: ["authorization"],
    pattern:
      /authorization[\\"'\]]{0,4}(?: ?(?:[:=,]|=>)| (?=["']|bearer|basic)) {0,8}[\\"'`]{0,4}(?:[a-z-]{3,20} {1,8})?([\w+/.~=-]{8,})/gi,
    accept: (value, match) =>
      isGenerated(value) || (/(?:bearer|basic) /i.test(match[0]) && !isPlaceholder(value) && /:/.test(match[0])),
  },
  { kind: "token", hint: ["bearer"], pattern: /\bbearer {1,8}([\w+/.~=-]{15,}[\w=])/gi, accept: isGenerated },
];

const COMMANDS: Rule[] = [
  command("mysql|mysqldump|mysqladmin|mysqlimport|mysqlcheck|mysqlsh|mariadb|mariadb-dump|7z|7za|rar|unrar", /-p/),
  command("sshpass", /(?<=sshpass )-p ?/),
  command("docker login|podman login|registry login|az login|oc login|cf login", /-p +/),
  command("mongo|mongosh|mongodump|mongorestore|mongoexport|mongoimport|cqlsh|rabbitmqadmin|influx", /-p +/),
  command("redis-cli|valkey-cli", /-a +/),
  command("sqlcmd|bcp|zip|unzip|ipmitool|mosquitto_pub|mosquitto_sub", /-P +/),
  command("ldapsearch|ldapadd|ldapmodify|ldapdelete|ldapwhoami", /-w +/),
  command("openssl", /pass:|-k +/),
  command("smbclient", /-U ?[\w\\/]{1,64}%/),
  command("htpasswd", /-[A-Za-z]{0,3}b[A-Za-z]{0,3} \S{1,128} \S{1,64} /),
  command("nmcli|mysqladmin", /password /),
  { ...command("vault", /login /), kind: "token", accept: isGenerated },
  command("lftp", /-u [\w.@-]{1,64},/),
  command("net user", /(?<=net user )[\w.-]{1,64} (?!\/)/),
  command("snmp-server", /community /),
  {
    ...command("isakmp|tacacs-server|radius-server|username|enable", /(?:key|secret|password) (?:\d )?/),
    accept: isInvented,
  },
  command("snmpwalk|snmpget|snmpset", /-[cAX] /),
  command("rabbitmqctl", /(?:add_user|change_password) \S{1,64} /),
  {
    kind: "secret", // each entry of a Kubernetes Secret, whatever it is called
    hint: ["create secret"],
    pattern: new RegExp(`--from-literal[= ]["']?[\\w.-]{1,80}=${ARGUMENT}`, "g"),
    accept: (value, match) => isLiteral(value) && /create secret(?![^]*create )/.test(textBefore(match, 600)),
  },
  {
    kind: "password",
    hint: ["curl", "http ", "https "],
    pattern:
      /\b(?:curl|https?)\s(?:[^\n|;]|(?<=\\\r?)\n){0,300}?(?<=\s)(?:-[a-zA-Z]{0,3}[uU] ?|-a |--(?:proxy-user|user|auth)[ =])\\?["']?[^\s:"']{0,128}:([^\s"'`\\]{1,256})/g,
    accept: isLiteral,
  },
  {
    kind: "password",
    hint: ["chpasswd", "sudo -s", "-stdin"],
    pattern:
      /\becho ["']?(?:\w{1,32}:)?([^\s"']{1,128})(?=["']? ?\| ?(?:(?:sudo )?chpasswd|sudo -S|[^\n|]{0,120}-stdin))/g,
    accept: isLiteral,
  },
];

const STATEMENTS: Rule[] = [
  quotedAfter(
    ["identified"],
    /\bidentified(?<=(?:\b(?:user|grant)\b[^;]{1,200}|["'`@%]\s{1,8}|^\s{0,40})identified) (?:with \w{1,40} )?(?:by|as) (?:password )?/,
  ),
  quotedAfter(
    ["password"],
    /\b(?:user|role|with|login|encrypted) (?:\S{1,64} )?password (?=')|\bset password for \S{1,128} ?= ?/,
  ),
  quotedAfter(["psk"], /: PSK /),
  quotedAfter(["securestring"], /ConvertTo-SecureString (?:-String )?/),
  quotedAfter(
    ["auth", "login", "credential", "getconnection"],
    /(?:auth ?= ?|BasicAuth|\.login|\.auth|Credentials?|Authentication|getConnection)\((?!\[)(?:[^\s,]{1,200}, ?)?["'][^"'\n]{1,64}["'], ?/,
  ),
  // (what, secret, …)
  quotedAfter(
    ["jwt.", "createhmac", ".login("],
    /(?:\bjwt\.(?:sign|verify|encode|decode)|createHmac|\.login)\((?:\{[^{}]{0,200}\}|[^\s,()]{1,80}), ?/,
  ),
  // (host, user, password, …)
  quotedAfter(
    ["mysql", "pdo", "ftp_login", "ldap_bind", "oci_connect"],
    /\b(?:(?:mysqli?_(?:real_|p)?connect|new \\?(?:mysqli|PDO)|mysql(?:db)?\.connect|ftp_login|ldap_bind)\(\s{0,20}(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|[^\s,"']{1,80}),|oci_connect\()\s{0,20}[^\s,]{1,80},\s{0,20}/,
  ),
  { kind: "password", hint: ["identified"], pattern: /IDENTIFIED BY (\w[\w#$]{2,127})/g, accept: isLiteral },
  {
    kind: "password", // netrc on one line
    hint: ["password"],
    pattern: /\b(?:machine \S{1,128}|default)\s{1,8}(?:login \S{1,128}\s{1,8})?password ([^\s"']{1,256})/g,
    accept: (value, match) => match[0].includes("login ") ? isLiteral(value) : isInvented(value),
  },
  {
    kind: "password", // .pgpass
    hint: [":543", ":643"],
    pattern: /^[\w.*-]{1,128}:[56]43\d:[\w*-]{1,64}:[\w-]{1,64}:(\S+)/gm,
    accept: isLiteral,
  },
];

export const SYNTAX_RULES: readonly Rule[] = [...URLS, ...HEADERS, ...COMMANDS, ...STATEMENTS];
