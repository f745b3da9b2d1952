// Made-up, model-written texts that resemble secrets or personal data and are neither. samples.ts explains the notation.

export const LOOKALIKES = String.raw`
const password = req.body.password
const { password } = req.body;
password = request.form["password"]
password = getpass()
self.password = password
connect(user=user, password=password)
connect(user=user, password=value)
login({ user, password: hashed });
password: string;
password: Optional[str] = None
token: Token | undefined
function login(user: string, password: string): void {}
apiKey: process.env.OPENAI_API_KEY,
apiKeyEnv: "OPENAI_API_KEY"
const token = await getToken();
if (password === confirmation) return;
if (typeof password === "string") return;
log("password: " + password + " set");
Here is a basic example of bearer authentication.
The password is incorrect.
The password is stored in the keychain.
Error: invalid password: must be at least 8 characters
{"password": "Enter your password"}
{"token": "punctuation.definition.string"}
credentials: "same-origin"
max_tokens: 1024
"total_tokens": 183920
password_min_length = 12
PASSWORD_FILE=/run/secrets/db
PWD=/home/bob/project
pass: 120, fail: 0
DB_PASSWORD=
DB_PASSWORD=＄{DB_PASSWORD}
password: ＄{{ secrets.DB_PASSWORD }}
API_KEY=<your-api-key>
API_KEY=your_api_key_here
OPENAI_API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxx
OPENAI_API_KEY=sk-...
password: "********"
Authorization: Bearer ＄TOKEN
postgres://user:password@localhost/db
mysql -u root -p app
docker run -p 8080:80 -u 1000:1000 image
docker login --password-stdin
mkdir -p build && ssh -p 2222 host
commit «h40»
sha256:«h64»
"integrity": "sha512-«b86»=="
request «uuid» took 12 ms
2026-03-14T09:26:53.589Z 1773480413589 1773480413 20260314092653
typescript@5.4.2 and 10.0.19045.3803 on 192.168.100.200
git@github.com:owner/repo.git
ssh://git@gitlab.com/owner/repo.git
https://host.test:8443/@scope/name
icon@2x.png
user@example.com
task-runner-with-a-very-long-name sk-learn-compatible-estimator-api
-----BEGIN CERTIFICATE-----⏎«b64»⏎«b64»⏎-----END CERTIFICATE-----
if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) return parsePkcs8(pem, "base64");
请输入密码，密码长度至少为8位
密码错误，请重试
password = models.CharField(max_length=128)
password = var.db_password
Password string ´json:"password"´
pub password: Option<String>,
password: z.string().min(8),
const [password, setPassword] = useState("");
<input type="password" name="password" placeholder="Password" />
<Field password={value} token={token} />
@param password the user's password
:param password: Password used to unlock the store
password: Passwort
secretName: db-credentials
secretKeyRef:⏎  name: db⏎  key: password
id-token: write
secrets: inherit
PasswordAuthentication no
passwd: files systemd
sudo: a password is required
Access denied for user 'root'@'localhost' (using password: YES)
SyntaxError: Unexpected token: identifier
eos_token = "<|endoftext|>"
key: "«uuid»"
cache key is «h40»
--- PASS: TestLogin2 (0.01s)
usage: tool [--password PASSWORD] [--token TOKEN]
  --password string   Password for the registry
export TOKEN=＄(cat token.txt)
UPDATE users SET password = ? WHERE id = ?
UPDATE users SET password = :hash WHERE id = :id
password_hash = "«h64»"
user.password = hashed
Reset your password to continue.
密码：必填，8到20位
密码使用bcrypt加密，密钥长度为2048位
order 4000123412341235 of 2026-01-02 15:04:05 +0800
@@ -120,7 +120,9 @@ size 16106127360 bytes
const apiKey = config.get("apiKey");
if not password: raise ValueError("password is required")
token = tokens[i + 1]
secret = secrets.token_hex(32)
password_field = form.find("password")
type Auth = { token: string; password?: string };
fn login(password: &str) -> Result<Token, Error>
headers["Authorization"] = f"Bearer {token}"
password: !secret db_password
password = "＄{var.password}"
curl -u "＄USER:＄PASS" https://h.test
The token expires after 3600 seconds.
Passwords are hashed with PBKDF2-HMAC-SHA256 and bcrypt12.
input_tokens: 12873, output_tokens: 412
key: "user-profile-settings-v2"
fix(auth): reset password flow (a1b2c3d4e5)
passwordLabel: "Password"
忘记密码？点击 reset 链接
Merge pull request #13800138 from bob/feature
12 passed, 0 failed in 3.52s
«h40» Fix the token refresh⏎«h40» Add a login page
the auth bug was fixed in «h40»
login succeeded for «uuid»
Key fingerprint is SHA256:«a43»
ssh-ed25519 AAAAC3NzaC1lZDI1NTE5«a48» build
golang.org/x/crypto v0.21.0 h1:«b43»=
{"id":"msg_«a24»","usage":{"output_tokens":12}}
auth-service-7d9f8b6c5d-x2k4q   1/1   Running
npm install passport@0.7.0 @auth/core@0.34
@type password: L{bytes}
Sec-WebSocket-Key: «a22»==
proxy_pass http://localhost:3000/app;
secret = data_dir / "secret.txt"
def load():⏎    if plain:⏎        private_key = key_blob
routes({ constraints: { secret: strategy } })
set password(e){this.url.password=e}get username(){return 1}
user_pass = f"{unquote(user)}:{unquote(word)}"
SESSION_KEY = "_auth_user_id"
POLICY_CREATE_SECRET = 0x00000020
prompt = "{}'s password: ".format(user)
"widgets-2.1.0.min.js": "«a64»",
STL(username=name, low_pass=19.0)
case"auto":this.password=e;break;case"bearer":
Contact: sip:maria@phone.test:5060
A URL has the form scheme://[user[:pass]]@host.domain[:port]/path
if self.update_password == 'always':
set_password = 'ALTER LOGIN %(name)s'
write('mysql_native_password', 'latin1');
AUTH LOGIN expects 334 UGFzc3dvcmQ6 (base64 for Password:)
        KRB5_PASSWORD=str(self._setting(KRB5_ENV)),
the auth data of Protocol::HandshakeResponse41 is optional
https://www.youtube.com/watch?v=«a11»&list=PL«a32»
`;
