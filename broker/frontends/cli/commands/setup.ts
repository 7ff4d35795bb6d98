import { TabtetherError } from '../../../../shared/errors.js';
import { removeSetup, type SetupOptions, setup, waitForSignedInTab } from '../../../setup/index.js';
import type { Output } from '../terminal/output.js';
import { styled, type Text } from '../terminal/screen.js';
import { withClient } from '../with-client.js';

interface SetupFlags extends SetupOptions {
  wait?: boolean;
  timeout?: number;
  remove?: boolean;
  newJournal?: boolean;
}

function stepsView(headline: string, { steps, notes }: { steps: string[]; notes: string[] }): Text {
  return [
    headline,
    steps.length > 0 ? ['\n', styled('bold', 'Next:'), '\n', steps.map((step, at) => `  ${at + 1}. ${step}\n`)] : '',
    notes.length > 0 && headline ? '\n' : '',
    notes.map((note) => `${note}\n`),
  ];
}

const skillView = (skillDir: string): Text => [
  '\n',
  styled('bold', 'For coding agents:'),
  ` copy the folder ${skillDir}\n`,
  '  into ~/.claude/skills for Claude Code, or into ~/.agents/skills for Codex.\n',
];

async function renewJournal(output: Output): Promise<void> {
  const result = await withClient((client) => client.newJournal());
  const { renewed, doubtfulKeys, setAside } = result;
  if (!renewed) return output.result(result, () => 'The journal is in order, so it was left as it is.\n');
  output.result(result, () => [
    'This home sends again. A key that the lost journal alone knew will be sent anew if it is repeated.\n',
    setAside ? `The old journal's files are kept in ${setAside}.\n` : '',
    doubtfulKeys.map((key) => `${key}: it may have been sent, so it stays unknown.\n`),
  ]);
}

export async function setUp(output: Output, flags: SetupFlags): Promise<void> {
  const { wait, timeout, remove, newJournal, ...options } = flags;
  if (newJournal) return renewJournal(output);
  if (remove) {
    const removal = await removeSetup(options);
    return output.result(removal, () =>
      stepsView(removal.removed.map((path) => `Removed ${path}\n`).join(''), removal),
    );
  }
  const result = await setup(options);
  const view = [
    stepsView(`tabtether is registered with ${result.browsers.join(', ')}.\n`, result),
    skillView(result.skillDir),
  ];
  if (!wait) return output.result(result, () => view);

  const signal = output.interruption();
  (output.json ? output.stderr : output.stdout).write([view, '\n']);
  output.progress.show('waiting for a signed-in tab');
  const provider = await withClient((client) =>
    waitForSignedInTab(client, { signal, timeoutMs: timeout, onProgress: (message) => output.say(message) }),
  ).catch((error: unknown) => {
    if (!signal.aborted) throw error;
    throw new TabtetherError('provider_disconnected', 'The wait ended before a signed-in tab had reported.', {
      fix: 'The set-up itself is done. `tabtether doctor` shows what is still missing.',
    });
  });
  output.result({ ...result, provider }, () => [
    styled('green', 'Ready'),
    `: ${provider.browserProduct} is signed in.\n`,
  ]);
}
