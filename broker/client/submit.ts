import { TabtetherError } from '../../shared/errors.js';
import type { AskParams } from '../../shared/wire/ask.js';
import type { Turn } from '../../shared/wire/turn.js';
import type { Channel } from './channel.js';
import type { SecretFile } from './files/screen.js';
import { buildRepeatable } from './repeat.js';
import type { AskOptions, Request } from './request.js';

export interface Caller {
  clientId?: string;
  account?: string;
}

export interface AskedTurn extends Turn {
  /** What holds a secret, and whether each was left out. */
  secrets?: SecretFile[];
}

export interface AskHooks {
  /** Called when the request is checked and its files are read, before it is queued. */
  onChecked?: (request: Pick<Request, 'files' | 'secrets'>) => void;
}

/** Hands `use` the socket's form of the requests, whose uploads last until it ends. */
export async function withParams<Value>(
  channel: Channel,
  { clientId, account }: Caller,
  requests: Request[],
  use: (params: AskParams[]) => Promise<Value>,
): Promise<Value> {
  const all = requests.map(({ params }): AskParams => ({ ...params, clientId, account: params.account ?? account }));
  if (requests.every(({ uploads }) => uploads.length === 0)) return use(all);
  const { withStaging } = await import('./files/stage.js');
  return withStaging(channel.home, async (stage) => {
    for (const [index, params] of all.entries()) params.uploads = await stage(requests[index]?.uploads ?? []);
    return use(all);
  });
}

function send(channel: Channel, caller: Caller, request: Request): Promise<Turn> {
  const newKey = request.params.key === undefined ? crypto.randomUUID() : undefined;
  return withParams(channel, caller, [request], ([params]) =>
    channel.call('ask', { ...(params as AskParams), newKey }),
  );
}

const withSecrets = (turn: Turn, { secrets }: Request): AskedTurn => (secrets.length > 0 ? { ...turn, secrets } : turn);

export async function submit(
  channel: Channel,
  caller: Caller,
  options: AskOptions,
  hooks: AskHooks,
): Promise<AskedTurn> {
  const request = await buildRepeatable(channel, options);
  hooks.onChecked?.(request);
  return withSecrets(await send(channel, caller, request), request);
}

export type SteerOptions = Pick<AskOptions, 'key' | 'stdin' | 'promptSource' | 'allowSecrets'>;

/** `stdin` follows the message as text, since a running turn takes no upload. */
export async function submitSteer(
  channel: Channel,
  runningKey: string,
  prompt: string,
  { key, stdin, promptSource, allowSecrets }: SteerOptions,
): Promise<AskedTurn> {
  const files = stdin === undefined ? [] : ['-'];
  const request = await buildRepeatable(channel, { key, prompt, files, stdin, promptSource, allowSecrets });
  if (request.uploads.length > 0) {
    throw new TabtetherError(
      'prompt_invalid',
      'Standard input is too long to type into a running turn, or is not text.',
      {
        fix: 'Send it with `tabtether ask --after`.',
      },
    );
  }
  const params = { key: runningKey, prompt: request.params.prompt, newKey: key ?? crypto.randomUUID() };
  return withSecrets(await channel.call('steer', params), request);
}
