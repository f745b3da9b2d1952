// Made-up, model-written texts that each hold a credential. samples.ts explains the notation.

export const VENDOR_KEYS = String.raw`
sk-«h32»
用这个sk-«h32»试试
sk-proj-«u120»
sk-ant-api03-«u93»AA
sk-or-v1-«h64»
LTAI«a20»
AKID«a32»
AKIA«U16»
AIza«u35»
GOCSPX-«u28»
ya29.«u90»
vck_«a56»
ghp_«a36»
github_pat_«a22»_«a59»
glpat-«u20»
xoxb-«d12»-«d12»-«a24»
sk_live_«a24»
whsec_«a32»
npm_«a36»
hf_«a34»
gsk_«a52»
xai-«a80»
SG.«u22».«u43»
pypi-AgE«u70»
dop_v1_«h64»
hvs.«u90»
«h32».«a16»
https://api.telegram.org/bot«d10»:AA«u33»/getMe
eyJ«u30».eyJ«u60».«u43»
"first\nghp_«a36»\n"
-sk-«h32»
https://hooks.slack.com/services/T«U8»/B«U8»/«a24»
`;

export const SETTINGS = String.raw`
DB_PASSWORD=«word»
export PGPASSWORD='«sym»'
SMTP_PASS=«word»⏎SMTP_PORT=25
AWS_SECRET_ACCESS_KEY=«b40»
aws_secret_access_key = «b40»
SECRET_KEY_BASE=«h64»
JWT_SECRET=«word»
DB_PASSWORD=«word»&b='«word»
DB_PASSWORD=«word».«word»
password: Sun.«word»1
HEROKU_API_KEY=«uuid»
db:⏎  password: «word»⏎  port: 5432
password: «word» «word» «word» «word»
password: «sym» # rotate soon
password: |⏎  «pw»⏎
- name: DB_PASSWORD⏎  value: «word»
{"password":"«word»","user":"bob"}
{"apiKey": "«a32»"}
{\"client_secret\":\"«u34»\"}
{\\\"password\\\": \\\"«sym»\\\"}
"USER=bob\nPASSWORD=«word»\nPORT=1"
[db]⏎password = "«word» «word»"
[client]⏎password = «word»
spring.datasource.password=«sym»
<password>«word»</password>
<add key="ApiKey" value="«a24»"/>
<Resource username="app" password="«word»"/>
<property name="connection.password">«pw»</property>
machine api.host.test login bob password «word»
machine host.test⏎  login bob⏎  password «word»
ENV DB_PASSWORD «word»
ARG NPM_TOKEN=«uuid»
requirepass «word»
//packages.example.com/:_authToken=«uuid»
{"auths":{"r.test":{"auth":"«basic»"}}}
db.test:5432:app:bob:«word»
CREATE USER 'app'@'%' IDENTIFIED BY '«word»';
ALTER ROLE app WITH PASSWORD '«sym»';
const password = "«word»";
const apiKey: string = '«a32»';
password := "«pw»"
'password' => '«word»',
define('DB_PASSWORD', '«sym»');
os.environ["API_TOKEN"] = "«a30»"
connect(host="db", password="«word»")
dataSource.setPassword("«word»");
const secret = process.env.JWT_SECRET || "«word»";
requests.get(url, auth=("bob", "«word»"))
token = "«h40»"
`;

export const IN_TRANSIT = String.raw`
postgres://app:«word»@db.test:5432/app
redis://:«pw»@127.0.0.1:6379
mongodb+srv://app:«sym»@cluster.test/db
https://«h40»@github.com/o/r.git
app:«word»@tcp(db:3306)/app
jdbc:oracle:thin:scott/«word»@db:1521:orcl
jdbc:mysql://db/app?user=bob&password=«word»&ssl=true
https://api.test/v1?access_token=«a32»&page=2
https://api.test/v1?key=«a32»
Server=db;User Id=sa;Password=«word»;Encrypt=true
AccountName=x;AccountKey=«b86»==;EndpointSuffix=core.windows.net
host=db user=bob password=«word» dbname=app
Authorization: Bearer «a40»
Authorization: Basic «basic»
curl -H "X-Api-Key: «h32»" https://api.test
Cookie: theme=dark; sessionid=«a26»; csrftoken=«a32»
Set-Cookie: sid=«h32»; Path=/; HttpOnly
mysql -u root -p«word» app
mysqldump -h db -p'«sym»' app > out.sql
curl -s -u bob:«word» https://api.test
tool --password «word» --verbose
tool --api-key=«a32»
sshpass -p «word» ssh -p 2222 bob@host
docker login -u bob -p «pw» r.test
redis-cli -h cache -a «word» ping
openssl pkcs12 -export -passout pass:«word»
echo "root:«word»" | chpasswd
The password is «word».
my password for the staging box is «pw», try it
I changed the password to "«word»" yesterday
the api key is «a32»
密码是«word»，请勿外传
数据库密码：«sym»。
用户名：admin，密码：“«word»”
口令为 «pw»
密钥：«a32»
password：«pw»
`;

export const TOOLS_AND_LANGUAGES = String.raw`
resource "aws_db_instance" "main" {⏎  master_password     = "«sym»"⏎}
variable "db_password" {⏎  default = "«pw»"⏎}
kubectl create secret generic db --from-literal=password=«word»
helm install db bitnami/postgresql --set auth.postgresPassword=«word»,auth.database=app
docker run -e MYSQL_ROOT_PASSWORD=«word» -d mysql:8
    environment:⏎      - RABBITMQ_DEFAULT_PASS=«word»
data:⏎  tls-password: «basic»
$env:AZURE_CLIENT_SECRET = "«a5»~«u34»"
$cred = ConvertTo-SecureString "«sym»" -AsPlainText -Force
net user deploy «sym» /add
java -Djavax.net.ssl.keyStorePassword=«word» -jar app.jar
keytool -list -keystore app.jks -storepass «word»
wget --http-user=bob --http-password=«word» https://files.test/a
lftp -u bob,«pw» ftp.test
ansible_ssh_pass=«word» ansible_user=root
psk="«word» «word»"
PrivateKey = «b43»=
snmp-server community «pw» RO
username admin privilege 15 secret 0 «pw»
sasl.jaas.config=PlainLoginModule required username="app" password="«word»";
config :app, Repo, password: "«word»", pool_size: 10
{:user "bob" :password "«word»"}
let api_key = String::from("«a32»");
private static final String DB_PWD = "«word»";
#define WIFI_PASSWORD "«word»"
const char* password = "«word»";
cfg.Passwd = ´«sym»´
props.put("password", "«word»");
smtp.login("bob@corp.test", "«word»")
req.Header.Set("Authorization", "Token «h40»")
new Client({ auth: { user: 'bob', pass: '«word»' } })
await page.fill('#password', '«sym»');
INSERT INTO users (name, password) VALUES ('bob', '«pw»');
UPDATE users SET password='«word»' WHERE id=1;
<wsse:Password Type="PasswordText">«word»</wsse:Password>
<input type="password" name="pw" value="«pw»">
{&quot;password&quot;:&quot;«word»&quot;}
next=%2Flogin%3Fuser%3Dbob%26password%3D«pw»%26x%3D1
grant_type=password&username=bob&password=«word»
https://acct.blob.core.windows.net/c/f?sv=2022-11-02&sig=«a43»%3D
amqps://svc:«sym»@mq.test/vhost
> PRIVATE-TOKEN: «u20»
< set-cookie: JSESSIONID=«h32»; Secure
2026-01-02 10:00:01 DEBUG Config(user=bob, password=«word», port=5432)
level=info msg="connecting" password=«word» retries=3
    14→  "refreshToken": "«u60»",
config/app.yml:7:  secret: «word»
+  password: «word»
| password | «pw» |
- **Password:** ´«word»´
Login: admin / «sym»
creds are bob:«pw» on staging
Use the token «a40» for the API.
Password for admin: «pw»
the wifi password's «word».
账号 root 密码 «pw» 端口 22
我把密码改成了«pw»，还是登录不上
账号/密码：admin/«pw»
AppSecret（应用密钥）：«h32»
数据库的密码是「«word»」
"密码": "«word»"
AUTH «pw»
password:⏎  «pw»
"password":⏎    "«word»"
api_keys = ["«a32»", "«a32»"]
`;

export const EVERYDAY_WORK = String.raw`
[smtp]⏎host = smtp.corp.test⏎auth_password = «sym»
DATABASE_URL="mysql+pymysql://etl:«word»@10.0.0.4/dw?charset=utf8"
export DASHSCOPE_API_KEY=sk-«h32»
accessKeySecret: «a30»
TENCENTCLOUD_SECRET_KEY=«a32»
  File "app.py", line 9, in <module>⏎    db = connect("db", "root", password='«word»')
psycopg2.OperationalError: connection failed for dsn "user=app password=«sym» host=db"
services:⏎  db:⏎    environment:⏎      POSTGRES_PASSWORD: «word»
jobs:⏎  deploy:⏎    env:⏎      VERCEL_TOKEN: «a24»
mail.smtp.pwd=«word»
<server><id>nexus</id><username>ci</username><password>«sym»</password></server>
storePassword '«word»'
signing.password = «pw»
$db_pass = "«word»";
my %cfg = (user => 'bob', passwd => '«word»');
val secretKey = "«a32»"
client = OpenAI(api_key="«a40»", base_url=url)
headers = {"x-goog-api-key": "«u39»"}
axios.defaults.headers.common['Authorization'] = 'Bearer «u50»';
curl -X POST -d '{"username":"bob","password":"«word»"}' https://h.test/login
curl --data "client_id=app&client_secret=«u32»" https://h.test/token
git clone https://oauth2:«u20»@gitlab.test/a/b.git
mongosh --host db -u admin -p «word» --authenticationDatabase admin
PGPASSWORD=«word» psql -h db -U app
aws configure set aws_secret_access_key «b40»
vault login «a24»
gpg --batch --passphrase «word» -d f.gpg
nmcli dev wifi connect Office password «word»
https_proxy=http://bob:«sym»@proxy.test:3128
X-Amz-Security-Token: «b120»
Proxy-Authorization: Basic «basic»
document.cookie = "auth_token=«a32»; path=/";
wss://stream.test/ws?token=«a32»
I tried ´«pw»´ as the password but it was rejected
root pw is «pw» btw
Your temporary password: «sym»
here's my key: «a40»
服务器 10.0.0.8，用户 root，密码 «sym»
初始密码为«d8»，登录后请修改
我的 token 是 «a32»
`;
