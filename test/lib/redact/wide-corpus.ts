// Made-up, model-written texts, a few for each way in which a secret is set apart. The rules were tuned to them.
// samples.ts explains the notation.

export const ASSIGNED = String.raw`
db_pwd <- "«sym»"
val props = mapOf("user" to "app", "password" to "«word»")
val conf = Map("db.password" -> "«pw»")
(setq smtp-password "«pw»")
(def api-key "«a32»")
set(SIGNING_PASSWORD "«pw»" CACHE STRING "")
std::string password{"«pw»"};
const std::string kApiKey("«h32»");
Dim strPassword As String = "«pw»"
DECLARE @pwd NVARCHAR(50) = N'«sym»';
let token = r#"«a40»"#;
password: Some("«pw»".into()),
ENV['API_TOKEN'] ||= '«h32»'
NSString *const kClientSecret = @"«h40»";
api_key = (⏎    "«a40»"⏎)
const webhookSecret =⏎  "«h64»";
{password, "«pw»"},
{api_key, <<"«a32»">>}
: "＄{DB_PASSWORD:=«pw»}"
POSTGRES_PASSWORD: ＄{POSTGRES_PASSWORD:-«pw»}
password: ＄{DB_PASS:«pw»}
SetEnv DB_PASS «pw»
fastcgi_param DB_PASSWORD «pw»;
env[DB_PASSWORD] = «pw»
[Environment]::SetEnvironmentVariable("API_TOKEN", "«a32»", "User")
os.Setenv("REDIS_PASSWORD", "«pw»")
Sys.setenv(CENSUS_KEY = "«h40»")
password = os.getenv("DB_PASSWORD", default="«pw»")
val key = System.getenv("API_KEY") ?: "«a32»"
buildConfigField "String", "API_KEY", "\"«a32»\""
flag.String("db-password", "«pw»", "database password")
parser.add_argument("--token", default="«h40»")
password: &dbpw «pw»
password: !!str «pw»
password: "{noop}«pw»"
Password ........ «sym»
Password -> «sym»
Admin password - «sym»
API Key    : «h32»
api_key_weather = "«h32»"
DB_PASSWORD_READONLY=«pw»
passwordForAdmin = "«sym»"
GRAFANA_ADMINPASS=«pw»
APP_KEY_V2=«b43»=
COOKIE_KEY=«pw»-«word»
VAULT_SECRET_ID=«uuid»
JWT=«a48»
HMAC=«h64»
mot_de_passe = "«pw»"
wachtwoord: «pw»
community = «pw»
credentials: "deploy:«pw»"
BASIC_AUTH=admin:«pw»
NEO4J_AUTH=neo4j/«pw»
ELASTIC_CREDS=elastic:«a20»
wpa_passphrase=«word» «word» 42
token: «l6».«l16»
encrypt = "«b43»="
{"kty":"EC","crv":"P-256","d":"«u43»"}
db_password = <<EOT⏎«sym»⏎EOT
`;

export const PAIRED = String.raw`
{⏎  "Name": "/prod/db/password",⏎  "Type": "SecureString",⏎  "Value": "«sym»"⏎}
{"ParameterKey": "DBPassword", "ParameterValue": "«word»"}
ParameterKey=DBPassword,ParameterValue=«pw»
<input type="password" id="pw" value="«word»">
<meta-data android:name="com.maps.API_KEY" android:value="«a32»"/>
<setting name="SmtpPassword" serializeAs="String">⏎  <value>«pw»</value>
<entry key="db.password">«word»</entry>
<param-name>dbPassword</param-name>⏎<param-value>«word»</param-value>
<meta name="csrf-token" content="«a40»">
environment {⏎  name  = "DB_PASSWORD"⏎  value = "«word»"⏎}
- key: SESSION_SECRET⏎  scope: RUN_TIME⏎  value: «l24»
aws ssm put-parameter --name /prod/db/password --type SecureString --value '«word»'
az keyvault secret set --vault-name kv --name Billing --value «a32»
aws secretsmanager create-secret --name billing --secret-string '«sym»'
dotnet user-secrets set "Smtp:Password" "«word»"
reg add HKLM\Winlogon /v DefaultPassword /t REG_SZ /d «sym» /f
Content-Disposition: form-data; name="password"⏎⏎«pw»
mysql-server mysql-server/root_password password «pw»
##vso[task.setvariable variable=apiToken]«a32»
echo "::add-mask::«a32»"
resource "aws_secretsmanager_secret_version" "a" {⏎  secret_string = "«sym»"⏎}
<tr><td>Password</td><td>«sym»</td></tr>
||Host||User||Password||⏎|db1|app|«sym»|
User name,Access key ID,Secret access key⏎ci,AKIA«U16»,«b40»
service,key,owner⏎maps,«a32»,ann
`;

export const PASSED = String.raw`
local ok, err = red:auth("«a20»")
my $dbh = DBI->connect($dsn, "report", "«pw»", { RaiseError => 1 });
conn = pymysql.connect("db", "etl", "«sym»", "dw")
WiFi.begin("HomeNet", "«pw»");
new BasicAWSCredentials("AKIA«U16»", "«b40»")
client = Client("AC0f3a9c1e5b7d2468ace013579bdf2468", "«h32»")
const client = algoliasearch("APP123", "«h32»");
var client = new WeatherClient("«a32»");
req.SetBasicAuth("deploy", "«word»")
driver = GraphDatabase.driver(uri, auth=("neo4j", "«word»"))
return new PasswordAuthentication("bot@corp.test", "«word»");
ks.load(in, "«pw»".toCharArray());
cipher = Fernet(b"«u43»=")
new SecretKeySpec("«a16»".getBytes(), "AES");
driver.find_element(By.ID, "password").send_keys("«word»!")
cy.get('#password').type('«sym»')
const wallet = new ethers.Wallet("0x«h64»", provider);
networks: { sepolia: { url: RPC, accounts: ["0x«h64»"] } }
btoa("admin:«sym»")
CREATE ROLE etl LOGIN PASSWORD '«word»';
SELECT pgp_sym_encrypt(card, '«sym»') FROM a;
INSERT INTO users VALUES (1, 'admin', '«sym»');
ACL SETUSER app on >«pw» ~* +@all
`;

export const TYPED = String.raw`
$ cargo login cio«a32»
gh auth login --with-token <<< «h40»
tool sync -u admin -p «pw» --all
plink -ssh root@10.0.0.2 -pw «pw»
xfreerdp /u:ann /p:«sym» /v:10.0.0.9
cmdkey /add:nas /user:ann /pass:«pw»
net use Z: \\nas\share «sym» /user:ann
mc alias set prod https://s3.corp.test admin «a24»
wpa_passphrase Office «pw»
mysqladmin -u root password '«word»'
cqlsh db -u cassandra -p «word»
rabbitmqadmin -u admin -p «pw» list queues
echo -n '«sym»' | base64
printf '«pw»' | docker secret create db_pass -
echo «pw» > ~/.vault_pass
$ cat /run/secrets/db_password⏎«pw»
$ echo $API_TOKEN⏎«h40»
$ gcloud auth print-access-token⏎«a80»
$ openssl rand -base64 32⏎«b43»=
expect "Password:"⏎send "«sym»\r"
Enter password: «pw»
[sudo] password for ann: «pw»
USER ann⏎331 Password required⏎PASS «pw»
a1 LOGIN ann «sym»
AUTH PLAIN «basic»
enable secret 5 $1$«a4»$«a22»
username ops password 7 «=0822455D0A16544541»
crypto isakmp key «pw» address 10.0.0.1
tacacs-server key «pw»
10.0.0.1 10.0.0.2 : PSK "«word»"
rocommunity «pw» 10.0.0.0/8
user admin insecure-password «pw»
db.corp.test:6432:app:bob:«pw»
ann@corp.test:«sym»
proxy = ann:«pw»@10.0.0.3:3128
curl -H "Authorization: SSWS «u42»" https://a.test
curl -H 'Authorization: Splunk «uuid»' https://a.test
Authorization: Token token=«h32»
https://corp.webhook.office.com/webhookb2/a@b/IncomingWebhook/«h32»/c
https://f.azurewebsites.net/api/run?code=«u54»==
https://api.weather.test/data?q=Oslo&appid=«h32»
`;

export const SAID = String.raw`
Use «sym» as the password.
The password has been reset to «pw», please change it.
ssh in as deploy, pass «sym»
wifi is Guest5G and the password is «word»-«word»-42
I set the root password to «word»99 for now.
You can sign in as admin with «sym».
The new key is «h40» and the old one is revoked.
Rotated the token. New value: «h40»
Here is the token you asked for⏎⏎«a40»
use this key for staging «h32»
WARN invalid api key «h32» from 10.0.0.4
INFO Generated admin password '«a12»' for user admin
Using generated security password: «uuid»
Your API key:⏎⏎    «l40»
the door PIN is «d6»
Das Passwort lautet «sym».
Le mot de passe est «sym»
La contraseña es «pw»
パスワードは «pw» です
seed phrase is «=ribbon canyon velvet oyster pilot gravel napkin sunset walrus timber echo fabric»
Recovery codes:⏎«l5»-«l5»
`;

export const SHAPED = String.raw`
acme_live_«a40»
client.init("phx_«a43»")
pat«a14».«h64»
pul-«h40»
«a14».atlasv1.«a67»
«a3»8Q~«u34»
AKCp«a69»
EAAG«a120»
hash: $2b$12$«a53»
$argon2id$v=19$m=65536,t=3,p=4$«a22»$«a43»
«b64»⏎«b64»⏎«b64»
tls: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0t«b120»
-----BEGIN OpenVPN Static key V1-----⏎«h32»⏎«h32»⏎-----END OpenVPN Static key V1-----
`;
