// Made-up, model-written texts such as a coding agent pastes, each with a credential. The rules were tuned to them.
// samples.ts explains the notation.

export const PASTED = String.raw`
DB_HOST=db.internal⏎DB_USER=shop⏎DB_PASSWORD=«=Maple!Harbor42»⏎DB_PORT=5432
openai.AuthenticationError: Incorrect API key provided: sk-proj-«a64». You can find your key in the dashboard.
$ git remote -v⏎origin	https://ghp_«a36»@github.com/acme/shop.git (fetch)
[staging]⏎region = eu-west-1⏎aws_secret_access_key = «b40»
sqlalchemy.exc.OperationalError: could not connect to postgresql+psycopg2://app:«=tr0ub4dor_x9»@10.0.3.4:5432/app
curl -s -H "Authorization: Bearer «a40»" https://api.acme.dev/v2/orders | jq .
services:⏎  db:⏎    image: mysql:8⏎    environment:⏎      - MYSQL_ROOT_PASSWORD=«=rootpw2024»
apiVersion: v1⏎kind: Secret⏎metadata:⏎  name: billing⏎data:⏎  conn: «b22»==
        env:⏎        - name: REDIS_PASSWORD⏎          value: "«=Zq8-lemon-Tree»"
DEBUG = True⏎SECRET_KEY = 'django-insecure-«l12»#(x!«l20»'⏎ALLOWED_HOSTS = []
spring.datasource.username=erp⏎spring.datasource.password=«=Ora#cle_77x»
Connecting to jdbc:mysql://db:3306/crm?user=crm&password=«=Wint3rGarden»&useSSL=false
"Default": "Server=tcp:sql01,1433;Database=Hr;User Id=sa;Password=«=Sq1!Server#99»;Encrypt=True"
$ mysqldump -uroot -p«=hunter2blue» shop > shop.sql
$ redis-cli -h cache.internal -a «a20» ping⏎PONG
sshpass -p '«=Pi3_raspb!»' ssh pi@192.168.1.40 uptime
docker login registry.acme.dev -u deploy -p «a28»
//npm.acme.dev/:_authToken=«uuid»⏎always-auth=true
requests.post("https://hooks.slack.com/services/T04AB12CD/B05EF34GH/«a24»", json=payload)
const stripe = require('stripe')('sk_live_«a32»');
< HTTP/1.1 200 OK⏎< set-cookie: at=eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiI0MiJ9.«a43»; Path=/; HttpOnly
> GET /admin HTTP/1.1⏎> Cookie: theme=dark; sessionid=«l32»
-----BEGIN OPENSSH PRIVATE KEY-----⏎«b64»⏎«b64»⏎-----END OPENSSH PRIVATE KEY-----
{"type":"service_account","private_key":"-----BEGIN PRIVATE KEY-----\n«b64»\n-----END PRIVATE KEY-----\n"}
<script src="https://maps.googleapis.com/maps/api/js?key=AIza«a35»&callback=init"></script>
resource "aws_db_instance" "main" {⏎  username = "admin"⏎  password = "«=Plum-Orbit-5521»"⏎}
variable "datadog_api_key" {⏎  type    = string⏎  default = "«h40»"⏎}
const (⏎	baseURL = "https://api.weather.dev"⏎	apiKey  = "«h32»"⏎)
var jwtKey = []byte("«=my-very-l0ng-signing-k3y»")
Connection c = DriverManager.getConnection(url, "scott", "«=Tiger#2291»");
conn = psycopg2.connect(host="db", user="etl", password="«=pg_s3cr3t_77»", dbname="dw")
r = requests.get(url, auth=("bot", "«=Jira!pass882»"), timeout=10)
server.starttls()⏎server.login(sender, "«=qwzt hvkd plrm xcvb»")
token = os.environ.get("SERVICE_TOKEN", "«h24»")
app.use(session({ secret: process.env.SESSION_SECRET || '«=keyboardcat99x»' }))
define( 'DB_USER', 'wp' );⏎define( 'DB_PASSWORD', '«=wP9$kd2!mz»' );
APP_ENV=production⏎APP_KEY=base64:«b43»=
production:⏎  secret_key_base: «h128»
<server>⏎  <id>nexus</id>⏎  <username>ci</username>⏎  <password>«=N3xus-deploy!»</password>⏎</server>
<appSettings>⏎  <add key="PaymentApiKey" value="«a30»" />⏎</appSettings>
release {⏎  storeFile file("release.jks")⏎  storePassword "«=andr0idRel3ase»"⏎  keyAlias "upload"⏎}
DefaultEndpointsProtocol=https;AccountName=acmelogs;AccountKey=«b86»==;EndpointSuffix=core.windows.net
azcopy copy ./out "https://acme.blob.core.windows.net/c?sv=2022-11-02&sp=rw&sig=«a43»%3D"
{⏎  "appId": "5b1c9e04-7d2a-4f63-9a18-c0e47b6d2f35",⏎  "displayName": "ci",⏎  "password": "«a5»~«a34»"⏎}
2026-11-03T10:12:01.22Z + export SONAR_TOKEN=«a32»⏎2026-11-03T10:12:01.23Z + sonar-scanner
fatal: unable to access 'https://oauth2:glpat-«a20»@gitlab.acme.dev/web/app.git/': 403
helm upgrade --install mon grafana/grafana --set adminPassword=«=Graf4na!adm» -n mon
kubectl create secret generic api --from-literal=upstream=«a18»
kubeadm join 10.0.0.5:6443 --token «l6».«l16» --discovery-token-unsafe-skip-ca-verification
Unseal Key 1: «b44»⏎⏎Vault initialized with 1 key shares
====== Data ======⏎Key         Value⏎---         -----⏎password    «=Cobalt7-river»⏎username    svc
CREATE USER 'report'@'%' IDENTIFIED BY '«=Rep0rt!ng22»';
postgres=# ALTER ROLE app WITH LOGIN PASSWORD '«=n3w-Pass-word»';⏎ALTER ROLE
 id | name   | api_key⏎----+--------+---------⏎  1 | mobile | «a32»⏎(1 row)
| Env | User | Password |⏎|---|---|---|⏎| staging | qa | «=Stag1ng#Door» |
username,password,role⏎mlopez,«=Fern&Stone81»,editor
[10:42] dana: the staging db password is «=Otter$Blue19» but don't put it in the repo
You can log in to the dashboard with admin / «=Summ3r!2026» and check the queue.
here's my api key for the geocoder: «h32», can you wire it in?
测试库地址 10.2.3.4，账号 root，密码 «=Zhang@2026db»，别外传
高德地图的密钥是«h32»，帮我写个调用示例
spring:⏎  redis:⏎    host: 172.16.0.8 # 缓存地址⏎    password: «=Nac0s#prod» # 缓存密码
请求失败 GET https://api.weixin.qq.com/cgi-bin/token?grant_type=client_credential&appid=wx12ab34cd56ef7890&secret=«h32»
// 初始化客户端⏎String accessKeySecret = "«a30»";
钉钉机器人：https://oapi.dingtalk.com/robot/send?access_token=«h64»
client = OpenAI(api_key="sk-«h32»", base_url="https://api.deepseek.com")
headers: { 'x-api-key': 'sk-ant-api03-«a90»', 'anthropic-version': '2023-06-01' }
from huggingface_hub import login⏎login("hf_«a34»")
httpx - INFO - HTTP Request: POST https://api.telegram.org/bot7123456789:AA«a33»/getUpdates "HTTP/1.1 200 OK"
bot.run('MTE«a23».G«a5».«a38»')
MongoServerError: bad auth (mongodb+srv://api:«=M0ng0%40pass»@cluster0.ab1cd.mongodb.net/prod)
db, err := sql.Open("mysql", "app:«=g0Mysql_pw»@tcp(127.0.0.1:3306)/app?parseTime=true")
bind 0.0.0.0⏎requirepass «a24»⏎maxmemory 2gb
location /api/ {⏎  proxy_set_header X-Api-Key "«a32»";⏎}
[Interface]⏎Address = 10.8.0.2/24⏎PrivateKey = «b43»=
machine api.wandb.ai⏎  login user⏎  password «h40»
{"auths":{"registry.acme.dev":{"auth":"«b36»"}}}
curl -k -u elastic:«=El4stic!pw» https://localhost:9200/_cat/indices
DEBUG urllib3 send: b"GET /v1 HTTP/1.1\r\nAuthorization: Basic YWRtaW46«a16»\r\n"
{"level":"info","msg":"request","body":"{\"user\":\"kim\",\"password\":\"«=Us3r-typed-pw»\"}"}
{"token_type":"bearer","expires_in":3600,"refresh_token":"«a48»"}
[I 09:14:02 ServerApp] Jupyter Server is running at:⏎[I 09:14:02 ServerApp] http://localhost:8888/lab?token=«h48»
Jenkins initial setup is required.⏎Please use the following password to proceed to installation:⏎⏎«h32»⏎
[Note] [MY-010454] [Server] A temporary password is generated for root@localhost: «=k;Tq7(wd9Lx!»
$pw = ConvertTo-SecureString "«=Adm1n!Win22»" -AsPlainText -Force
FROM node:22⏎ENV LICENSE_TOKEN «a26»⏎RUN npm ci
const API_SECRET: &str = "«a32»";
request.setValue("«h40»", forHTTPHeaderField: "X-Auth-Token")
const char* ssid = "HomeNet";⏎const char* pass = "«=casaverde2019»";
@@ -3,2 +3,2 @@⏎-  clientSecret: process.env.CLIENT_SECRET,⏎+  clientSecret: "«a24»",
./config/prod.ini:14:smtp_pass = «=Mailer_pw_31»
await page.getByLabel('Password').fill('«=E2e!tester55»');
echo "«=ubuntu#8841»" | sudo -S systemctl restart nginx
gh secret set DEPLOY_HOOK --body "«a36»"
Sentry.init({ dsn: "https://«h32»@o45012.ingest.sentry.io/5512" })
const t = jwt.sign({ id: user.id }, '«=sup3r-duper-s1gn»', { expiresIn: '1h' })
web1 ansible_host=10.0.0.11 ansible_user=ops ansible_become_pass=«=B3come!root»
=== shop Config Vars⏎LANG:              en_US.UTF-8⏎TWILIO_AUTH_TOKEN: «h32»
networks: { sepolia: { url: RPC, accounts: ["0x«h64»"] } }
$ openssl rand -hex 32⏎«h64»
$ cat ~/.pgpass⏎db.internal:5432:sales:analyst:«=Heron5_lake»
[pypi]⏎username = __token__⏎password = pypi-AgEIcHlwaS5vcmc«a70»
dotnet nuget push Acme.1.2.0.nupkg --api-key oy2«l43» --source acme
config :shop, ShopWeb.Endpoint,⏎  url: [host: "shop.dev"],⏎  secret_key_base: "«b64»"
(def db {:dbtype "postgresql" :user "app" :password "«=Cl0j-db-pw!»"})
my %cfg = (user => "cron", passwd => "«=P3rl_dbi_pw»");
static const String weatherApiKey = '«a32»';
<key>FacebookClientToken</key>⏎<string>«h32»</string>
<string name="chat_api_secret" translatable="false">«a36»</string>
#define MQTT_USER "node7"⏎#define MQTT_PASSWORD "«=Mqtt_n0de_7»"
CODECOV_TOKEN ?= «a30»⏎⏎coverage:⏎	codecov
[Service]⏎Environment="MINIO_ROOT_PASSWORD=«a22»"⏎ExecStart=/usr/bin/minio server /data
0 3 * * * PGPASSWORD=«=Bkp!2026night» pg_dump -h db -U backup app | gzip > /srv/app.gz
set -gx LINEAR_API_KEY «a40»
C:\Users\dev> setx AZURE_OPENAI_KEY "«h32»"⏎SUCCESS: Specified value was saved.
sqlcmd -S localhost -U sa -P '«=Ms$ql_2026a»' -Q 'SELECT 1'
sqlplus hr/«=Hr_0racle9»@//ora01:1521/ORCLPDB
ldapsearch -x -D "cn=admin,dc=acme,dc=dev" -w «=Ld4p-bind-pw» -b dc=acme,dc=dev
keytool -list -keystore app.p12 -storepass «=Keyst0re!x»
openssl pkcs12 -export -in c.pem -inkey k.pem -passout pass:«=Exp0rt_cert» -out c.p12
rabbitmqctl add_user worker «=R4bbit-hole»
//nas/media /mnt/media cifs username=media,password=«=N4s!share1»,uid=1000 0 0
network={⏎  ssid="Office"⏎  psk="«=green tea kettle 88»"⏎}
hostname edge1⏎snmp-server community «=C0mm-rw-91» RW
sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username="svc" password="«b48»";
users:⏎- name: admin⏎  user:⏎    client-key-data: LS0tLS1CRUdJTi«b120»
[box]⏎type = sftp⏎host = files.acme.dev⏎pass = «a38»
  - job_name: app⏎    authorization:⏎      type: Bearer⏎      credentials: «a32»
webhook:⏎  signingSecret: >-⏎    «a44»⏎  retries: 3
{"values":[{"key":"baseUrl","value":"https://api.acme.dev"},{"key":"authToken","value":"«a32»","enabled":true}]}
{"mcpServers":{"notion":{"command":"npx","env":{"NOTION_TOKEN":"ntn_«a46»"}}}}
"Credentials": {⏎  "SessionToken": "IQoJb3JpZ2lu«b160»",⏎  "Expiration": "2026-12-01T10:00:00Z"⏎}
https://acme.s3.amazonaws.com/r.pdf?X-Amz-Expires=3600&X-Amz-Signature=«h64»
otpauth://totp/Acme:ops?secret=«U32»&issuer=Acme
MNEMONIC="«=ribbon canyon velvet oyster pilot gravel napkin sunset walrus timber echo fabric»"
deploy:$6$Qm4xT7vLp2Rk9sWd$«a86»:19800:0:99999:7:::
DEBUG c.a.AuthController - LoginRequest(username=lee, password=«=T0String!leak», remember=true)
self = <Client>, token = '«a28»', retries = 3⏎⏎    def connect(self, token, retries):⏎>       raise TimeoutError
root  812  0.1  0.4 ?  Ssl  09:01  /usr/bin/gitlab-runner register --registration-token «a40» --executor docker
$ ngrok config add-authtoken «a27»_«a21»
sudo tailscale up --authkey=tskey-auth-«a12»-«a32»
const provider = new JsonRpcProvider("https://mainnet.infura.io/v3/«h32»")
sgMail.setApiKey("SG.«a22».«a43»")
client.Credentials = new NetworkCredential("upload", "«=Ftp!upl0ad»");
INSERT INTO accounts (login, password, active) VALUES ('admin', '«=Init#Adm1n»', 1);
Hi Sam,⏎⏎Your VPN account is ready.⏎Username: sam⏎Temporary password: «=Welc0me-7731»⏎⏎IT
fyi I reset the grafana admin password to «=Walnut!Gate6» after the incident
┌─────────┬──────────────┐⏎│ Client  │ Secret       │⏎├─────────┼──────────────┤⏎│ web     │ «a24» │⏎└─────────┴──────────────┘
| 系统 | 账号 | 密码 |⏎| --- | --- | --- |⏎| 堡垒机 | ops | «=Yunwei#0912» |
QQ 邮箱的 SMTP 授权码：«=kqzhwvmtrbdxplfa»，端口 465
外网面板地址: http://10.1.1.9:8888/ab12cd⏎username: yk2m9x⏎password: «l10»⏎若无法访问面板，请检查防火墙
告警发到飞书群 https://open.feishu.cn/open-apis/bot/v2/hook/«uuid»
后台账号密码：admin/«=Ceshi@8866»
services.nextcloud.config = {⏎  dbuser = "nc";⏎  dbpass = "«a24»";⏎};
$ cargo login cio«a32»⏎       Login token for ´crates-io´ saved
db_pwd <- "«=Stats#R2026»"⏎con <- dbConnect(odbc(), uid = "lab", pwd = db_pwd)
local ok, err = red:auth("«a20»")
{⏎  "Parameter": {⏎    "Name": "/prod/db/password",⏎    "Type": "SecureString",⏎    "Value": "«=Param-St0re!9»"⏎  }⏎}
<input type="password" id="pw" value="«=Pr3filled!pw»">
expect "Password:"⏎send "«=Sw1tch#core»\r"
`;
