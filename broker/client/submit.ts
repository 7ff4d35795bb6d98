import { hasCode, TabtetherError } from '../../shared/errors.js';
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

/** The socket's form of a request, once the broker has its uploads. */
export async function paramsOf(channel: Channel, { clientId, account }: Caller, request: Request): Promise<AskParams> {
  const params: AskParams = { ...request.params, clientId, account: request.params.account ?? account };
  for (const upload of request.uploads) {
    const { sendUpload } = await import('./files/uploads.js');
    params.uploads = [...(params.uploads ?? []), await sendUpload(channel, upload)];
  }
  return params;
}

async function send(channel: Channel, caller: Caller, request: Request): Promise<Turn> {
  const newKey = request.params.key === undefined ? crypto.randomUUID() : undefined;
  const params = { ...(await paramsOf(channel, caller, request)), newKey };
  return channel.call('ask', params).catch((error: unknown) => {
    if (!newKey || !hasCode(error, 'outcome_unknown')) throw error;
    // The caller has no key of its own with which to ask what became of it.
    const fix = `Do not ask again yet: \`tabtether wait ${newKey}\` tells whether it was queued.`;
    throw new TabtetherError('outcome_unknown', error.message, { fix });
  });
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
