import { release } from 'node:os';
import { setTimeout as pause } from 'node:timers/promises';
import { hasCode } from '../../../shared/errors.js';
import { BUILD } from '../../../shared/version.js';
import type { Check } from '../../../shared/wire/page-reports.js';
import type { ProviderInfo, Status } from '../../../shared/wire/status.js';
import { relayCommand } from '../../client/channel.js';
import { type Client, connect } from '../../client/client.js';
import { isForwarded } from '../../client/reach-broker.js';
import { locateHome } from '../../home.js';
import { checkAgents } from '../../setup/agents/index.js';
import { RUN_SETUP } from '../../setup/check.js';
import { checkHost, checkInstallation } from '../../setup/index.js';
import { broken, failed, ok, orBroken, skipped } from './checks.js';
import { type PersonalWords, wordsOfThisMachine } from './privacy.js';
import { type RoundTrip, roundTrip } from './round-trip.js';

const TITLES_LIMIT_MS = 2000;
const LOADED_EXTENSION = 'loaded extension';
/** With one of these broken, a prompt could only wait. */
const NEEDED_TO_SEND = ['config', 'journal file', 'browser', 'sign-in', 'layout'];

export interface Examination {
  conversation?: string;
  account?: string;
  capture: boolean;
  send?: Omit<RoundTrip, 'account'>;
}

interface Seen {
  providers: ProviderInfo[];
  titles: (string | undefined)[];
  capture?: string;
}

export interface Findings {
  checks: Check[];
  capture?: string;
  system: Record<string, string | string[]>;
  /** What the checks may mention that a bug report must not. */
  personal: PersonalWords;
}

function statusChecks({ brokerPid, build, configError, attention }: Status): Check[] {
  const running = `Build ${build} runs as pid ${brokerPid}`;
  const journalFault = attention.find(({ code }) => code.startsWith('journal_'));
  return [
    build === BUILD ? ok('broker', `${running}.`) : broken('broker', `${running}; this is ${BUILD}.`, RUN_SETUP),
    configError ? failed('config', configError) : ok('config', 'The settings are valid.'),
    journalFault ? failed('journal file', journalFault) : ok('journal file', 'The journal is in order.'),
    ...attention.filter(({ code }) => code === 'version_mismatch').map((need) => failed(LOADED_EXTENSION, need)),
  ];
}

/** A dialog's words, which a check may quote, can name a chat. */
function openTitles(client: Client): Promise<Seen['titles']> {
  const titles = client.targets
    .inventory()
    .then(({ conversations }) => conversations.flatMap(({ title, projectTitle }) => [title, projectTitle]));
  return Promise.race([titles.catch(() => []), pause(TITLES_LIMIT_MS, [], { ref: false })]);
}

async function checkRunningParts(client: Client, examination: Examination, seen: Seen): Promise<Check[]> {
  const { conversation, account, capture, send } = examination;
  const ofPage = await orBroken('browser', async () => {
    const found = await client.diagnose({ conversation, account, capture });
    seen.capture = found.capture;
    return found.checks;
  });
  // Only now, since a browser takes a moment to find a broker that has just started.
  const [status, titles] = await Promise.all([client.status(), openTitles(client)]);
  Object.assign(seen, { providers: status.providers, titles });
  const own = statusChecks(status).filter(({ name }) => !ofPage.some((check) => check.name === name));
  // A browser whose extension was refused is running, so the advice to start one would mislead.
  const isRefused = own.some(({ name }) => name === LOADED_EXTENSION) && !status.providers.some((one) => one.connected);
  const checks = [...own, ...(isRefused ? [skipped('browser', 'Its extension is of another build.')] : ofPage)];
  if (!send) return checks;
  if (send.signal.aborted)
    return [...checks, broken('send', 'It was interrupted, and nothing was sent.', 'Run it again.')];
  const needed = isRefused ? [LOADED_EXTENSION] : NEEDED_TO_SEND;
  const lacking = checks.find(({ name, status }) => status === 'broken' && needed.includes(name));
  if (lacking) return [...checks, skipped('send', `Nothing was sent, since "${lacking.name}" is broken.`)];
  return [...checks, ...(await orBroken('send', () => roundTrip(client, { ...send, account })))];
}

export async function examine(examination: Examination): Promise<Findings> {
  const seen: Seen = { providers: [], titles: [] };
  const frozen = new AbortController();
  const isRemote = relayCommand() !== undefined || isForwarded(locateHome());
  // Side by side, so that a frozen broker costs its time once.
  const [host, running] = await Promise.all([
    isRemote ? [] : orBroken('host', () => checkHost({ signal: frozen.signal })),
    orBroken('broker', async () => {
      try {
        const client = await connect();
        return await checkRunningParts(client, examination, seen).finally(() => client.close());
      } catch (error) {
        if (hasCode(error, 'broker_unresponsive')) frozen.abort();
        throw error;
      }
    }),
  ]);
  const connected = seen.providers.filter((provider) => provider.connected);
  const installed = isRemote
    ? [skipped('installation', 'The broker is on another machine. Run `tabtether doctor` there for its set-up.')]
    : await orBroken('installation', () => checkInstallation({ isConnected: connected.length > 0 }));
  return {
    checks: [...installed, ...host, ...running, ...(await orBroken('agents', async () => checkAgents()))],
    capture: seen.capture,
    system: {
      tabtether: BUILD,
      node: process.version,
      os: `${process.platform} ${process.arch} ${/^[\d.]*/.exec(release())?.[0]}${process.env.WSL_DISTRO_NAME ? ' (WSL)' : ''}`,
      browsers: connected.map(({ browserProduct }) => browserProduct),
    },
    personal: {
      ...wordsOfThisMachine(),
      '<account>': [examination.account, ...seen.providers.map(({ account }) => account)],
      // A chat that has no title yet goes by the site's name.
      '<title>': seen.titles.filter((title) => title !== 'ChatGPT'),
    },
  };
}
