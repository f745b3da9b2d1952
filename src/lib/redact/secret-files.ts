// Files that exist to hold secrets, known by their paths.

const ENV_FILE = /(?:^|\/)(?:\.env(?:[._-][^/]*)?|[^/]+\.env|\.envrc|\.dev\.vars)$/i;
const TEMPLATE = /[./_-](?:example|sample|template|dist|defaults?|schema)(?:\.env)?$|\.(?:[cm]?[jt]s|md|pub)$/i;

const OTHERS = {
  "private keys":
    /(?:^|\/)(?:id_(?:rsa|dsa|ecdsa|ed25519)[^/]*|ssh_host_\w+_key)$|\.(?:key|pem|p8|p12|pfx|ppk|jks|keystore|kdbx)$/i,
  "logins of tools":
    /(?:^|\/)(?:\.(?:npmrc|pypirc|netrc|pgpass|htpasswd|git-credentials|vault-token|my\.cnf|s3cfg|boto|dockercfg)|_netrc|\.docker\/config\.json|gh\/hosts\.yml|auth\.json)$/i,
  "cloud credentials":
    /(?:^|\/)(?:\.kube\/config|kubeconfig|\.(?:azure|gnupg)\/.+|\.aws\/sso\/.+|(?:service[_-]?account|client_secret)[^/]*\.json)$|\.(?:tfvars(?:\.json)?|tfstate(?:\.backup)?)$/i,
  "named as such":
    /(?:^|[/._-])(?:credentials|secrets?)\.(?:json|ya?ml|toml|ini|csv|properties|tfrc\.json)$|(?:^|\/)\.?(?:credentials|secrets)$/i,
};

export function isEnvFile(path: string): boolean {
  return ENV_FILE.test(path) && !TEMPLATE.test(path);
}

export function isSecretFile(path: string): boolean {
  const slashed = `/${path.replaceAll("\\", "/")}`;
  return !TEMPLATE.test(slashed) && [ENV_FILE, ...Object.values(OTHERS)].some((pattern) => pattern.test(slashed));
}
