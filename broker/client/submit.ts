import { hasCode, TabtetherError } from '../../shared/errors.js';
import type { AskParams } from '../../shared/wire/ask.js';
import type { Turn } from '../../shared/wire/turn.js';
import type { Channel } from './channel.js';
import type { SecretFile } from './files/screen.js';
import { type AskOptions, buildRequest, type Request } from './request.js';

export interface Caller {
  clientId?: string;
  account?: string;
}

export interface AskedTurn extends Turn {
  /** The files that hold a secret, and whether each was left out. */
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

/** The key may stand for the same options with the files that are now left out. This can only join, never queue. */
async function joinWithEverything(channel: Channel, caller: Caller, options: AskOptions): Promise<Turn | undefined> {
  try {
    return await send(channel, caller, await buildRequest({ ...options, joinOnly: true }, { keepsEverything: true }));
  } catch (error) {
    if (error instanceof TabtetherError) return undefined;
    throw error;
  }
}

export async function submit(
  channel: Channel,
  caller: Caller,
  options: AskOptions,
  hooks: AskHooks,
): Promise<AskedTurn> {
  try {
    const request = await buildRequest(options);
    hooks.onChecked?.(request);
    const turn = await send(channel, caller, request);
    return request.secrets.length > 0 ? { ...turn, secrets: request.secrets } : turn;
  } catch (error) {
    const mayJoin =
      options.key !== undefined &&
      options.files?.length &&
      hasCode(error, 'key_conflict', 'file_missing', 'file_empty');
    const joined = mayJoin && (await joinWithEverything(channel, caller, options));
    if (joined) return joined;
    throw error;
  }
}
