import { TabtetherError } from '../../../../shared/errors.js';
import { findAgents, removeFromAgents, setUpAgents } from '../../../setup/agents/index.js';
import { removeSetup, type SetupOptions, setup, waitForSignedInTab } from '../../../setup/index.js';
import type { Output } from '../terminal/output.js';
import { styled, type Text } from '../terminal/screen.js';
import { withClient } from '../with-client.js';

interface SetupFlags extends SetupOptions {
  agent?: string[];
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

function agentsView(found: string[]): Text {
  const names = found.length > 0 ? found : ['NAME'];
  return [
    '\n',
    styled('bold', found.length > 0 ? 'For the coding agents found here:' : 'For a coding agent:'),
    '\n',
    names.map((name) => `  tabtether setup --agent ${name}\n`),
  ];
}

function changeAgents(output: Output, names: string[], remove = false): void {
  const changes = remove ? removeFromAgents(names) : setUpAgents(names);
  const lines = changes.files.map((file) => `${remove ? 'Removed from' : 'tabtether is in'} ${file}\n`);
  output.result(changes, () => stepsView([...new Set(lines)].join(''), changes));
}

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
  const { wait, timeout, remove, newJournal, agent, ...options } = flags;
  if (agent) return changeAgents(output, agent, remove);
  if (newJournal) return renewJournal(output);
  if (remove) {
    const removal = await removeSetup(options);
    return output.result(removal, () =>
      stepsView(removal.removed.map((path) => `Removed ${path}\n`).join(''), removal),
    );
  }
  const result = { ...(await setup(options)), agents: findAgents() };
  const view = [
    stepsView(`tabtether is registered with ${result.browsers.join(', ')}.\n`, result),
    agentsView(result.agents),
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
