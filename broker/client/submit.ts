import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { hostname } from 'node:os';
import { hasCode, TabtetherError } from '../../shared/errors.js';
import type { AskParams } from '../../shared/wire/ask.js';
import type { Turn } from '../../shared/wire/turn.js';
import type { Channel } from './channel.js';
import type { SecretFile } from './files/screen.js';
import { buildRepeatable, turnUnder } from './repeat.js';
import type { AskOptions, Request } from './request.js';
import { LEAST_LIMIT } from './typing-limit.js';

export interface Caller {
  clientId?: string;
  account?: string;
  batch?: string;
}

export interface AskedTurn extends Turn {
  /** What holds a secret, and whether each was left out. */
  secrets?: SecretFile[];
}

export interface AskHooks {
  /** Called when the request is checked and its files are read, before it is queued. */
  onChecked?: (request: Pick<Request, 'files' | 'secrets'>) => void;
}

/** A token is at least a byte, so a small request fits without counting, and loads no tokenizer. */
export async function fitted(channel: Channel, request: Request): Promise<Request> {
  const { params, files } = request;
  const isLarge =
    Buffer.byteLength(params.prompt) > LEAST_LIMIT.tokens - 100 || files.some(({ sentAs }) => sentAs === 'bundle');
  const hasContext = !!params.context?.length;
  if (params.manual || !(isLarge || hasContext)) return request;
  const earlier = hasContext && params.key !== undefined ? await turnUnder(channel, params.key) : undefined;
  // An unsent turn whose text was pruned takes it anew.
  const isRepeat = earlier && !(earlier.pruned && earlier.state === 'not_sent');
  return (await import('./fit.js')).fit(channel, request, isRepeat);
}

/** A digest, so that no path reaches the broker's machine. */
function folderPrint(cwd = '.'): string {
  const folder = existsSync(cwd) ? realpathSync(cwd) : cwd;
  return createHash('sha256').update(`${hostname()}\n${folder}`).digest('base64url').slice(0, 22);
}

/** The socket's form of a request, once the broker has its uploads. */
export async function paramsOf(
  channel: Channel,
  { clientId, account, batch }: Caller,
  request: Request,
): Promise<AskParams> {
  const params: AskParams = { ...request.params, clientId, batch, account: request.params.account ?? account };
  for (const upload of request.uploads) {
    const { sendUpload } = await import('./files/uploads.js');
    params.uploads = [...(params.uploads ?? []), await sendUpload(channel, upload)];
  }
  return params;
}

async function send(channel: Channel, caller: Caller, request: Request, cwd?: string): Promise<Turn> {
  const newKey = request.params.key === undefined ? crypto.randomUUID() : undefined;
  const params = { ...(await paramsOf(channel, caller, request)), newKey, folder: folderPrint(cwd) };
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
  const request = await fitted(channel, await buildRepeatable(channel, options));
  hooks.onChecked?.(request);
  return withSecrets(await send(channel, caller, request, options.cwd), request);
}

export type SteerOptions = Pick<
  AskOptions,
  'key' | 'stdin' | 'promptSource' | 'allowSecrets' | 'files' | 'cwd' | 'folders'
>;

/** Text files, and `stdin`, are typed after the message. Other files are uploaded. */
export async function submitSteer(
  channel: Channel,
  runningKey: string,
  prompt: string,
  options: SteerOptions,
): Promise<AskedTurn> {
  const { key, stdin, files: named = [] } = options;
  const files = stdin === undefined || named.includes('-') ? named : [...named, '-'];
  const request = await buildRepeatable(channel, { ...options, prompt, files });
  if (
    request.files.some(({ path, sentAs }) => sentAs === 'bundle' || (sentAs === 'upload' && path.startsWith('stdin')))
  ) {
    throw new TabtetherError(
      'prompt_invalid',
      'The text is too long to type into a running turn, or standard input is not text.',
      {
        fix: 'Send it with `tabtether ask --after`.',
      },
    );
  }
  const { uploads } = await paramsOf(channel, {}, request);
  const params = { key: runningKey, prompt: request.params.prompt, uploads, newKey: key ?? crypto.randomUUID() };
  return withSecrets(await channel.call('steer', params), request);
}
