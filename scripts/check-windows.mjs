// The parts that only Windows has: the registry, the batch host and the named pipe. No browser is needed.
// Run it on Windows after `npm run build`, or anywhere else through check-wine.mjs.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { createConnection } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const KEYS = ['Google\\Chrome', 'Mozilla'].map(
  (maker) => `HKCU\\Software\\${maker}\\NativeMessagingHosts\\tabtether.host`,
);
const POLICY_KEY = 'HKCU\\Software\\Policies\\Google\\Chrome\\NativeMessagingBlocklist';

const reg = (...words) => spawnSync('reg.exe', words, { encoding: 'utf8' });
const hasKey = (key) => reg('query', key).status === 0;
assert.equal(process.platform, 'win32', 'This check is for Windows.');
assert.deepEqual([...KEYS, POLICY_KEY].filter(hasKey), [], 'This check would overwrite registry keys that are in use.');

const scratch = mkdtempSync(join(tmpdir(), 'tabtether-'));
const local = join(scratch, 'Zoë Łukasz 山田');
const [home, packageDir, node] = ['my home', 'package', 'old node\\node.exe'].map((name) => join(local, name));
const env = { ...process.env, TABTETHER_HOME: home, LOCALAPPDATA: local };
let cli = [node, join(packageDir, 'dist/node/cli.js')];

function tabtether(...words) {
  const { status, stdout, stderr } = spawnSync(cli[0], [cli[1], '--json', ...words], { env, encoding: 'utf8' });
  // With no browser, `doctor` has something to report.
  assert.equal(status, words[0] === 'doctor' ? 1 : 0, `${words.join(' ')}: ${stdout}${stderr}`);
  return JSON.parse(stdout);
}

/** The file that a key names, read from an export, since `reg query` garbles letters beyond ASCII. */
function manifestOf(key) {
  const file = join(scratch, 'key.reg');
  reg('export', key, file, '/y');
  return JSON.parse(readFileSync(JSON.parse(/^@=(".*")/m.exec(readFileSync(file, 'utf16le'))[1]), 'utf8'));
}

/** Starts the host as Chrome does, has it carry one call, and closes its input. */
async function callThroughHost(key, argument, method) {
  const { path } = manifestOf(key);
  const host = spawn('cmd.exe', ['/d', '/s', '/c', `""${path}" ${argument}"`], {
    cwd: dirname(path),
    env: { ...env, TABTETHER_HOME: undefined },
    windowsVerbatimArguments: true,
    stdio: ['pipe', 'pipe', 'pipe'],
  });
  const json = Buffer.from(JSON.stringify({ id: 1, method, params: {} }));
  host.stdin.write(Buffer.concat([Buffer.from(Uint32Array.of(json.length).buffer), json]));
  let received = Buffer.alloc(0);
  host.stdout.on('data', (chunk) => {
    received = Buffer.concat([received, chunk]);
    host.stdin.end();
  });
  host.stderr.on('data', (text) => console.error(String(text)));
  await once(host, 'close');
  assert.equal(received.readUInt32LE(), received.length - 4, `The host printed more than a frame: ${received}`);
  return JSON.parse(received.subarray(4)).result;
}

const steps = {
  'setup writes the keys, in a path with spaces and letters beyond ASCII'() {
    for (const part of [
      'package.json',
      'manifest.json',
      'dist',
      'node_modules/libsql',
      'node_modules/@libsql',
      'node_modules/@neon-rs',
      'node_modules/detect-libc',
      'node_modules/playwright-core',
    ]) {
      // Without a filter, Node 22 copies by native code that garbles letters beyond ASCII.
      cpSync(part, join(packageDir, part), { recursive: true, filter: () => true });
    }
    mkdirSync(dirname(node));
    copyFileSync(process.execPath, node);
    for (const browser of ['chrome', 'firefox']) tabtether('setup', '--browser', browser);
    assert.deepEqual(
      KEYS.map(manifestOf).map(({ path }) => path),
      Array(2).fill(join(home, 'native-host.bat')),
    );
    assert.deepEqual(manifestOf(KEYS[1]).allowed_extensions, ['extension@tabtether']);
  },
  async 'with the package moved away, the batch host starts a broker that outlives it'() {
    renameSync(packageDir, `${packageDir} moved`);
    cli = [process.execPath, join(home, 'runtime/cli.js')];
    const { brokerPid } = await callThroughHost(KEYS[0], 'chrome-extension://id/', 'status');
    assert.equal(tabtether('status').brokerPid, brokerPid);
  },
  async 'the pipe serves nobody who lacks the secret'() {
    const socket = createConnection(JSON.parse(readFileSync(join(home, 'broker.pipe'), 'utf8')).path);
    let received = '';
    socket
      .on('error', () => {})
      .on('data', (text) => {
        received += text;
      });
    socket.write(`${JSON.stringify({ id: 1, method: 'status', params: {} })}\n`.repeat(5));
    await new Promise((resolve) => socket.once('close', resolve));
    assert.match(received, /^([\da-f]{64}\n){0,2}$/);
  },
  'a second broker is refused, and a key outlasts a killed one'() {
    assert.match(spawnSync(cli[0], [cli[1], 'broker'], { env, encoding: 'utf8' }).stderr, /broker_running/);
    const ask = () => tabtether('ask', '--detach', '--key', 'Zoë', 'Hello');
    assert.equal(ask().state, 'queued');
    process.kill(tabtether('status').brokerPid, 'SIGKILL');
    assert.equal(ask().replayed, true);
  },
  'an upload is stored'() {
    // The home's copy has only the packages that the broker and the managed browser need.
    cli = [process.execPath, 'dist/node/cli.js'];
    assert.equal(tabtether('ask', '--detach', '--file', 'extension/ui/static/icon-32.png', 'Look').state, 'queued');
    const chosen = (...patterns) =>
      tabtether('ask', '--dry-run', ...patterns.flatMap((one) => ['--file', one]), 'Look').files.map(
        ({ path }) => path,
      );
    assert.deepEqual(chosen(join(process.cwd(), 'LICENSE')), ['LICENSE']);
    assert.deepEqual(chosen('skills\\*\\*.md', '!dist'), ['skills/tabtether/SKILL.md']);
    cli = [process.execPath, join(home, 'runtime/cli.js')];
  },
  async "with its Node gone, the host finds another, also for Firefox's arguments"() {
    tabtether('broker', 'stop');
    rmSync(join(home, 'stopped'));
    rmSync(dirname(node), { recursive: true, maxRetries: 10 });
    const name = Object.keys(env).find((one) => one.toUpperCase() === 'PATH');
    env[name] = `${dirname(process.execPath)};${env[name]}`;
    assert.deepEqual(await callThroughHost(KEYS[1], 'host.json extension@tabtether', 'health'), { status: 'ready' });
  },
  'doctor starts the host, and names a policy'() {
    mkdirSync(join(local, 'Google/Chrome/User Data/Local State'), { recursive: true });
    reg('add', POLICY_KEY, '/v', '1', '/d', '*', '/f');
    env.USERPROFILE = local;
    const { checks } = tabtether('doctor');
    const broken = checks.filter(({ status }) => status === 'broken');
    assert.deepEqual(
      broken.map(({ name }) => name),
      ['policy', 'browser'],
      JSON.stringify(broken),
    );
    assert.match(broken[0].detail, /NativeMessagingBlocklist/);
    assert.equal(checks.find(({ name }) => name === 'host').status, 'ok');
    assert.doesNotMatch(JSON.stringify(checks), /Łukasz/);
  },
  'removal deletes the keys and keeps the journal'() {
    tabtether('broker', 'stop');
    cli = [process.execPath, join(`${packageDir} moved`, 'dist/node/cli.js')];
    tabtether('setup', '--remove');
    assert.deepEqual(KEYS.filter(hasKey), []);
    assert.deepEqual(
      ['journal.db', 'runtime', 'native-host.bat'].filter((name) => existsSync(join(home, name))),
      ['journal.db'],
    );
  },
};

try {
  for (const [claim, step] of Object.entries(steps)) {
    await step();
    console.log(`ok: ${claim}`);
  }
} finally {
  spawnSync(cli[0], [cli[1], 'broker', 'stop'], { env });
  for (const key of [...KEYS, POLICY_KEY]) reg('delete', key, '/f');
  rmSync(scratch, { recursive: true, force: true, maxRetries: 10 });
}
