// Files that are secret whatever their text looks like: a password in them has no form that a rule could know.

const SETTINGS = '(json|ya?ml|toml|ini|xml|csv|txt|cfg|conf|properties)';
/** Such a file shows which settings there are, without their values. */
const SAMPLE = /[._-](example|sample|template|tpl|dist|schema)(\.[^./]+)?$/i;

/** Each pattern is tried on the path's end, with a `/` before the file's name. */
const NAMES: [string, RegExp][] = [
  ['the settings of a .env file', /\.env$|\/\.env\.[^/]*$|\/\.(envrc|dev\.vars)$/i],
  ['a private key', /\.(p12|pfx|ppk|keytab)$|\/(id_(rsa|dsa|ecdsa|ed25519)(_sk)?|secring\.gpg|wallet\.dat)$/i],
  ['a store of keys', /\.(jks|jceks|bks|keystore|kdbx?|keychain(-db)?|1pux)$|\/(key[34]\.db|Login Data)$/i],
  ['the state or variables of Terraform', /\.tfstate(\.[^/]*backup)?$|\.tfvars(\.json)?$/i],
  ['credentials', new RegExp(String.raw`[/._-](credentials|secrets)(\.[\w-]+)?\.${SETTINGS}$`, 'i')],
  ['credentials', new RegExp(String.raw`/(secret|client_secret[^/]*)\.${SETTINGS}$`, 'i')],
  [
    'credentials',
    /\/(\.?credentials|\.?secrets|kubeconfig|logins\.json|Cookies(\.sqlite)?|(passwords|cookies)\.(txt|csv))$/i,
  ],
  ['credentials', /\/([._]netrc|\.(pgpass|htpasswd|git-credentials|pypirc|vault-token|s3cfg|my\.cnf))$/i],
  ['credentials', /\/(\.docker\/config\.json|\.kube\/config)$/i],
];

/** Keynote's documents, which are zip archives, and public keys also end in `.key`. */
const OTHER_KEY_FILE = /^PK|^\s*-----BEGIN [A-Z ]*(PUBLIC KEY|CERTIFICATE)/;

/** What a file of this name holds, if that is a secret. */
export function secretByName(path: string, text = ''): string | undefined {
  const end = `/${path.replaceAll('\\', '/')}`.slice(-300);
  if (SAMPLE.test(end)) return undefined;
  if (/\.key$/i.test(end)) return OTHER_KEY_FILE.test(text.slice(0, 200)) ? undefined : 'a private key';
  return NAMES.find(([, pattern]) => pattern.test(end))?.[0];
}

/** The first bytes of Java's two key stores and of KeePass's, in hexadecimal. */
const KEY_STORE_STARTS = ['feedfeed', 'cececece', '03d9a29a'];

/** Knows a key store that was renamed or piped. */
export function secretByFirstBytes(bytes: Buffer): string | undefined {
  return KEY_STORE_STARTS.includes(bytes.toString('hex', 0, 4)) ? 'a store of keys' : undefined;
}
