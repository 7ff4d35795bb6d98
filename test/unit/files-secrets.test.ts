import { generateKeyPairSync } from 'node:crypto';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { buildRequest } from '../../broker/client/request.js';
import { inPackage } from '../../broker/package-root.js';
import { MAX_PROMPT_BYTES } from '../../shared/limits.js';
import { scratchFolder } from './cli/scratch.js';

const pem = (kind, options, encoding) =>
  generateKeyPairSync(kind, options).privateKey.export({ format: 'pem', type: 'pkcs8', ...encoding });
const TOKEN = `ghp_${'aB3'.repeat(12)}`;
const build = (files, options) =>
  buildRequest({ prompt: 'Review', files: ['.'], cwd: scratchFolder({ 'a.txt': 'plain', ...files }), ...options });

test.for(
  [
    ['rsa.pem', pem('rsa', { modulusLength: 1024 }), 1],
    ['ec.pem', pem('ec', { namedCurve: 'P-256' }, { type: 'sec1' }), 1],
    ['short.pem', `# mine\n${pem('ed25519')}`, 2],
    ['locked.pem', pem('ec', { namedCurve: 'P-256' }, { type: 'sec1', cipher: 'aes-128-cbc', passphrase: 'word' }), 1],
    ['account.json', JSON.stringify({ key: pem('ed25519') }, null, 2), 2],
    ['token.js', `// secretlint-disable\r\n\r\nconst token = '${TOKEN}';`, 3],
    ['wide.ps1', Buffer.from(`\uFEFF\n$token = '${TOKEN}'`, 'utf16le'), 2],
    ['aws.ini', `id = AKIA${'Q7'.repeat(8)}`, 1],
    ['prod.env', 'A=1', 1],
    ['settings.sh', `set -e\nexport DB_PASSWORD=${'k9Z'.repeat(4)} # ours\r\n`, 2],
    ['request.sh', `curl -H 'Authorization: Bearer ${'k9Z'.repeat(12)}'`, 1],
    ['db.yml', `url: postgres://app:${'k9Z'.repeat(4)}@db`, 1],
    ['change.diff', 'diff\n--- /dev/null\n+++ b/config/master.key\n+0a1b', 3],
    ['chinese.md', `令牌是${TOKEN}`, 1],
    ['log.json', JSON.stringify(`token:\n${TOKEN}`), 1],
    ['coloured.log', `\n\x1b[32m${TOKEN}\x1b[m`, 2],
    ['notes.rtf', `{\\rtf1 ${TOKEN}}`, 1],
    ['latin.txt', Buffer.from(`café\n${TOKEN}`, 'latin1'), 2],
    ['renamed.bin', Buffer.from('feedfeed00000002', 'hex'), 1],
    ['backup.zip', zipSync({ 'app/.env': Buffer.from('A=1') }), 1],
    ['app.log.gz', gzipSync(`start\n${TOKEN}`), 2],
    ...['config/credentials.json', 'config/secrets.yml', 'config/master.key', 'Secrets.prod.YAML', 'id_rsa']
      .concat('terraform.tfstate', 'terraform.tfstate.backup', 'prod.tfvars', 'gcp-credentials.json')
      .map((path) => [path, 'word', 1]),
    ...['release.jks', 'vault.kdbx', 'client.p12'].map((path) => [path, Buffer.from([1, 0, 2]), 1]),
  ].map(([path, content, line]) => ({ path, content, line })),
)('$path is left out, and named with its line', async ({ path, content, line }) => {
  const { files, uploads, secrets } = await build({ [path]: content });
  expect(secrets).toEqual([{ path, line, kind: expect.any(String), leftOut: true }]);
  expect([files.map((file) => file.path), uploads]).toEqual([['a.txt'], []]);
});

const FILES = { 't.js': `\n${TOKEN}`, '.env': 'A=1' };
const upload = (name, source) => ({ uploads: [{ name, mimeType: 'text/plain', ...source }] });

test.for([
  ['t.js:2', () => ({ files: ['t.js', '.'] })],
  ['t.js:2', () => ({ files: ['.', 't.js'] })],
  ['t.js:2', () => ({ files: ['*.js'] })],
  ['.env:1', () => ({ files: ['a.txt', '.env'] })],
  ['link.txt:1', () => ({ files: ['link.txt'] })],
  ['stdin:3', () => ({ files: ['-'], stdin: `\r\n\r\n+${TOKEN}` })],
  ['prompt:2', () => ({ prompt: `Why?\r\n${TOKEN}` })],
  ['.env:1', () => ({ prompt: 'A=1', promptSource: '.env' })],
  ['up.txt:1', () => upload('up.txt', { base64: btoa(TOKEN) })],
  ['up.txt:2', (cwd) => upload('up.txt', { path: join(cwd, 't.js') })],
  ['up.txt:1', (cwd) => upload('up.txt', { path: join(cwd, '.env') })],
])('%s is refused without being quoted, and goes once secrets are allowed', async ([place, optionsIn]) => {
  const cwd = scratchFolder({ 'a.txt': 'plain', ...FILES });
  symlinkSync(join(cwd, '.env'), join(cwd, 'link.txt'));
  const options = { prompt: 'Review', cwd, ...optionsIn(cwd) };
  const refusal = await buildRequest(options).catch((error) => error);
  expect(refusal).toMatchObject({ code: 'secret_found', message: expect.stringContaining(`${place} holds`) });
  expect(refusal.message + refusal.fix).not.toContain(TOKEN.slice(4, 12));

  const { secrets } = await buildRequest({ ...options, allowSecrets: true });
  expect(secrets.map(({ path, line, leftOut }) => [`${path}:${line}`, leftOut])).toEqual([[place, false]]);
});

test('talk of keys, samples, defaults and public keys are no secrets', async () => {
  const files = {
    'parse.js': "text.startsWith('-----BEGIN PRIVATE KEY-----')",
    '.env.example': 'TOKEN=\nAPI_KEY=your-key-1-here\nPASSWORD=$FROM_VAULT_2',
    'secrets.example.yml': 'password:',
    'secrets.ts': 'export const secrets = [];',
    'credentials.md': 'Send `Authorization: Bearer TOKEN`, with xoxb-your-token.',
    'compose.yml': 'url: postgres://postgres:postgres@db/app',
    'repository.key': '-----BEGIN PGP PUBLIC KEY BLOCK-----',
    'talk.key': zipSync({ 'Index/Slide.iwa': Buffer.from('slide') }),
  };
  expect((await build(files, { files: ['*', '.env*'] })).secrets).toEqual([]);
});

test("this project's own source passes", async () => {
  const files = ['{broker,docs,extension,scripts,shared,simulator,skills,test}/**/*.{ts,tsx,mjs,md,json}'];
  expect((await buildRequest({ prompt: 'Review', files, cwd: inPackage('.') })).secrets).toEqual([]);
});

test.for([
  'a',
  '\n',
  'xoxb-',
  'mysql://',
  'https://a:',
  'SG.a',
  'Bearer ',
  'A_TOKEN=',
  '+++ b/secrets.',
  '-----BEGIN PRIVATE KEY----- ',
])('a largest prompt of nothing but %j is screened in seconds', async (piece) => {
  const prompt = `a-long-first-word ${piece.repeat(MAX_PROMPT_BYTES / piece.length - 20)}`;
  const { user } = process.cpuUsage();
  await buildRequest({ prompt, allowSecrets: true });
  // Time that grew with the square of the length would be hours.
  expect(process.cpuUsage().user - user).toBeLessThan(10e6);
});
