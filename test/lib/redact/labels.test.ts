// Labels that are a column, a block or a document's kind; labels against shapes; and what only looks labelled.

import { test } from "uvu";
import * as assert from "uvu/assert";
import { Door } from "../../../src/core/door.ts";
import { maskCredentials } from "../../../src/lib/redact/index.ts";
import { knownFrom } from "../../../src/lib/redact/known.ts";
import { isSecretFile } from "../../../src/lib/redact/secret-files.ts";
import { generator, samplesOf } from "./samples.ts";

const EXACTLY = String.raw`
TOGETHER_KEY=«h64»
TOGETHER_KEY=«h40»
TOGETHER_KEY=«uuid»
{"togetherKey": "«h40»"}
id,user,password,city⏎1,"Lee, Ann",«word»,Oslo⏎2,bob,"«sym»",Rome
user;api_key⏎ann;«h32»
user	password⏎ann	«word»
| User | Password |⏎|---|---|⏎| ann | ´«word»´ |⏎| bob | «pw» |
 id | password⏎----+---------⏎  1 | «word»⏎(1 row)
USER   TOKEN   AGE⏎ann    «a32»   3d
INSERT INTO users (name, ´password´, at) VALUES ('o''b, x', '«word»', now()),⏎ (lower('A'), '«sym»', 2);
variable "db_password" { default = "«a12»" }
variable "db_password" {⏎  type = string⏎  default = "«word»"⏎}
DbPassword:⏎  Type: String⏎  Default: «word»
{"adminPassword": {"value": "«word»"}}
data:⏎  url: «basic»⏎  other: «basic»⏎kind: Secret⏎metadata:⏎  name: database⏎---⏎kind: ConfigMap⏎data:⏎  host: database
{"kind":"Secret","data":{"url":"«basic»"},"metadata":{"name":"database"}}
MNEMONIC="«word» «word» «word» «word» «word» «word» «word» «word» «word» «word» «word» «word»"
https://files.test/share/«a32»/report.pdf
https://app.test/callback?code=«a20»&state=1
mysqli_connect("db", "root", "«word»", "app");
new PDO("mysql:host=db;dbname=a", ＄user, '«word»');
账号 root / «sym»
TOKEN_GITEA=«h40»
| User | Password (live) |⏎|---|---|⏎| ann | «word» |
| API key | «h32» |
passwords:⏎  - «pw»⏎  - «pw»
パスワード: «pw»
https://rpc.test/v3/«h32»
jwt.sign(payload, "«a32»")
signingKey := []byte("«pw»")
defaults.set("«h32»", forKey: "apiKey")
kubectl create secret generic a --from-literal=one=«word» --from-literal=two='«sym»' -n web
Recovery Key 2: «b44»
the access token of our bot: «h32», keep it safe
sign in to the wiki as ann / «sym»
<code>openssl rsa -passin pass:«pw»</code>
https://ann:«pw»@example.com/
\u001b[32mghp_«a36»\u001b[0m
`;

test("masks these secrets, and nothing around them", () => {
  for (const { text, secrets } of [1, 2, 3].flatMap((seed) => samplesOf(EXACTLY, seed))) {
    const marked = secrets.reduce((rest, secret) => rest.replace(secret, "#"), text).replace(/#( #)+|ghp_#/, "#");
    assert.is(new Door().text(text).replace(/\[REDACTED:[a-z ]+\]/g, "#"), marked);
  }
});

test("a label beats a value that looks like code or a sentence", () => {
  const phrase = "you will enter this use key secret that can please have all";
  const cases = {
    "DB_PASSWORD='$unsetBlvd'": "DB_PASSWORD='[REDACTED:password]'",
    'secret: "mySuperSecretKey"': 'secret: "[REDACTED:secret]"',
    "POSTGRES_PASSWORD=postgres": "POSTGRES_PASSWORD=[REDACTED:password]",
    "password: secret1": "password: [REDACTED:password]",
    "password: Kestrel(77)x": "password: [REDACTED:password]",
    "账号 root / Lq7#mVx29a": "账号 root / [REDACTED:password]",
    [`MNEMONIC="${phrase}"`]: 'MNEMONIC="[REDACTED:secret]"',
  };
  for (const [text, masked] of Object.entries(cases)) assert.is(new Door().text(text), masked);
});

const UNCHANGED = String.raw`
pw = pw[:-1]
password = utf8_to_utf16_dup(v);
secret: Buffer
http://host.test/TR/REC-soap12-part1-20030624/
use the --username and --password options instead
BAD_TOKEN=0x10100,
PWD=/workspace
PWD=/Volumes/Data2/app
SECRET_ID=«uuid»
PASS test/a1.test.js
"@inquirer/password": "^4.0.15"
DB_PASSWORD='＄DB_PASSWORD'
userdata.password = password_ptr
connect(⏎  user, password,⏎  host, database,⏎)
| password | required |⏎| hostname | optional |
| Key | Meaning |⏎|---|---|⏎| timeout | how long |
https://host.test/commit/«h40»
password = password.encode("latin1")
password = input.getBytes("UTF-8");
kubectl create configmap a --from-literal=mode=«word»
the secret was removed in commit: «h40»
https://abc:123@example.com/
cvs://:pserver:anoncvs@host.test:/cvs
_authToken=MYTOKEN1
consumer_secret="consumer.secret"
my ＄userpass = "＄user:＄pass";
＄pwd = Win32::GetCwd();
https://host.test/blog/Ten-Things-About-HTTP2-In-2024
const apiKey = loadSetting({
private_key: ed25519.Ed25519PrivateKey,
key = generate_private_key("Ed25519")
password = f"{registry_id}-token"
ACCESS_KEY = "AWS_ACCESS_KEY_ID"
apiKey: "test-api-key"
"result_key": "DBClusterSnapshots"
"S3Key": "my-app/5026-stage-150723.war"
"NextToken": "«a40»"
--starting-token «a20»
arn:aws:secretsmanager:us-west-2:123456789012:secret:billing-a1b2c3
"SecretAccessKey": "«a30»EXAMPLEKEY"
load the library identified by 'name'
import { OAuth2Token＄Outbound } from "./oauth2token.js";
xmlSecKeyPtr xmlSecNssAppPkcs12Load(void);
const alphabet = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
"id": "«a40»"
"token_expiry": "2026-12-05T00:00:00Z"
apiVersion: rbac.authorization.k8s.io/v1beta1
'secret': 'V1SecretVolumeSource',
oauth2_client_secret: OAuth2 client secret to use.
--client-secret=CLIENT-SECRET
Cannot specify --password with an empty name.
SUBJECT_TOKEN = 'urn:ietf:params:oauth:token-type:jwt2'
"@inquirer/password": "4.0.1(@types/node@22.1.0)"
username, password = split
user_pass = '%s:%s' % (user, word)
self.assertEqual(e.first, e.pw_passwd)⏎self.assertEqual(e.second, e.pw_uid)
--secret=projects/shop/secrets/billing/versions/2
:param password: When ´True´, show stars.
arguments to pass to the fortran77 compiler
`;

test("leaves these alone", () => {
  for (const { text } of samplesOf(UNCHANGED, 1)) assert.is(new Door().text(text), text);
});

test("in a doc comment's example, only what could well be real is masked", () => {
  const comments = [
    (line) => `/**\n * For example:\n * ${line}\n */`,
    (line) => `def f():\n    """Logs in.\n\n    >>> ${line}\n    """`,
  ];
  const [weak, ...real] = samplesOf('password="«pw»"\npassword="«sym»"\ntoken="«h40»"\nghp_«a20»', 1);
  const isMasked = (text) => new Door().text(text) !== text;
  for (const inComment of comments) {
    assert.not(isMasked(inComment(weak.text)));
    assert.ok(isMasked(`${inComment("")}\n${weak.text}`));
    assert.equal(real.filter(({ text }) => !isMasked(inComment(text))), []);
  }
  assert.ok(isMasked(`/**\n * ${weak.text}\n */`));
  assert.ok(isMasked(`For example: ${weak.text}`));
});

test("terminal codes go before anything is looked for", () => {
  const cases = {
    [`␛[32mghp_${generator(1)("a36")}␛[0m`]: "[REDACTED:token]",
    '␛[34;1m"password"␛[0m: ␛[0;32m"Vr7mKq2xLp9w"␛[0m': '"password": "[REDACTED:password]"',
    "␛]8;;https://a.test␛\\link␛]8;;␛\\␛(B␛[m": "link",
  };
  for (const [text, masked] of Object.entries(cases)) assert.is(new Door().text(text.replaceAll("␛", "\x1b")), masked);
});

test("in JSON, keys are masked and stay apart, and rows and Secrets label their values", () => {
  const make = generator(1);
  const shape = (one, other, secret) => ({
    owners: { [one]: 1, [other]: 2 },
    rows: [["user", "password"], ["ann", secret("password")]],
    manifest: { kind: "Secret", data: { url: secret("secret") } },
  });
  assert.equal(
    new Door().json(shape(`ghp_${make("a36")}`, `ghp_${make("a36")}`, () => make("word"))),
    shape("[REDACTED:token]", "[REDACTED:token] 2", (kind) => `[REDACTED:${kind}]`),
  );
});

test("an author's address is masked and is no finding; any other is one", () => {
  const outcomeOf = (text) => {
    const door = new Door({ personalData: "report" });
    return { text, isSent: door.text(text.replace("_", "ann@corp.test")).includes("ann@"), exposed: [...door.exposed] };
  };
  const credits = [
    '"author": "Ann <_>"',
    '"author": {\n  "name": "Ann",\n  "email": "_"\n}',
    '"contributors": [\n  {"name": "Bo"},\n  {"name": "Ann", "email": "_"}\n]',
    "// Copyright 2020 _",
    "Signed-off-by: Ann <_>",
    "It is maintained by:\n\n* Ann Lee <_>",
  ];
  for (const text of credits) assert.equal(outcomeOf(text), { text, isSent: false, exposed: [] });
  const others = [
    "mail _",
    '{"author": "Bo", "customer": "_"}',
    '"author": {"name": "Bo"},\n"email": "_"',
    "Author: Bo\nTo: Ann Lee <_>",
    "// Copyright 2020 Bo\nsend('_')",
    "2026-01-02 10:00 signed up: Ann Lee <_>",
    "unauthorized: _",
  ];
  for (const text of others) assert.equal(outcomeOf(text), { text, isSent: true, exposed: ["email"] });
});

test("a variable is known by value only if it holds a secret", () => {
  const harmless = {
    PWD: "/Volumes/Data2/app",
    TOKEN_URL: "https://a.test/1",
    A_SECRET: "password123",
    HOST: "db-7.test",
  };
  const foundIn = (name, value) => maskCredentials(`see ${value}`, knownFrom(name, value)).found;
  assert.equal(Object.entries(harmless).flatMap(([name, value]) => foundIn(name, value)), []);
  for (const value of ["$unsetBlvd", "plum-river-79", "correcthorsebattery"]) {
    assert.equal(foundIn("DB_PASSWORD", value), ["password"]);
  }
});

test("files of secrets are known by their paths, and their templates are not", () => {
  const secret = ".env a/.env.local prod.env .npmrc C:\\u\\.aws\\credentials .ssh/id_ed25519 tls.key a.tfvars";
  assert.equal(secret.split(" ").filter((path) => !isSecretFile(path)), []);
  assert.equal(".env.example id_rsa.pub src/env.ts src/credentials.ts key.md".split(" ").filter(isSecretFile), []);
});

test.run();
