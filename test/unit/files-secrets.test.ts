import { generateKeyPairSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { buildRequest } from '../../broker/client/request.js';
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
  ].map(([path, content, line]) => ({ path, content, line })),
)('$path is left out, and named with its line', async ({ path, content, line }) => {
  const { files, uploads, secrets } = await build({ [path]: content });
  expect(secrets).toEqual([{ path, line, kind: expect.any(String), leftOut: true }]);
  expect([files.map((file) => file.path), uploads]).toEqual([['a.txt'], []]);
});

test.for([{ allowSecrets: true }, { files: ['t.js', '.'] }, { files: ['.', 't.js'] }])(
  'with %j it goes, with a warning',
  async (options) => {
    const { params, secrets } = await build({ 't.js': TOKEN }, options);
    expect(secrets).toMatchObject([{ path: 't.js', leftOut: false }]);
    expect(params.prompt).toContain(TOKEN);
  },
);

test('talk of keys, and a sample of settings, are no secrets', async () => {
  const files = { 'parse.js': "text.startsWith('-----BEGIN PRIVATE KEY-----')", '.env.example': 'TOKEN=' };
  expect((await build(files, { files: ['*', '.env*'] })).secrets).toEqual([]);
});
