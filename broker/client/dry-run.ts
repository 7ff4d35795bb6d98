import { hasCode } from '../../shared/errors.js';
import { parseProjectUrl, parseTypedConversation } from '../../shared/identity.js';
import { MAX_TYPED_CHARACTERS } from '../../shared/limits.js';
import { type ComposerOptions, optionsIn } from '../../shared/wire/composer-options.js';
import { readConfig } from '../read-config.js';
import type { Channel } from './channel.js';
import type { AttachedFile } from './files/attach.js';
import type { SecretFile } from './files/screen.js';
import { type AskOptions, buildRequest, type Request } from './request.js';

/** A new chat has the `defaults` of config.json filled in. A follow-up keeps what it does not name. */
export interface DryRun extends ComposerOptions {
  dryRun: true;
  conversationUrl?: string;
  projectUrl?: string;
  account?: string;
  /** With the bundle, if that is typed, and without the marker. */
  prompt: string;
  /** The prompt is too long to type. */
  promptAsAttachment: boolean;
  files: AttachedFile[];
  uploads: { name: string; mimeType: string }[];
  secrets: SecretFile[];
  /** The estimate is of the prompt and the bundle. What ChatGPT makes of other uploads is not known. */
  totals: { files: number; bytes: number; estimatedTokens: number };
}

/** The usual rule for English and code. Counting bytes makes it hold roughly for other scripts too. */
const BYTES_PER_TOKEN = 4;

export function estimateTokens({ params, files, uploads }: Request): number {
  const bundle = files.some(({ sentAs }) => sentAs === 'bundle') ? uploads.at(-1) : undefined;
  const bundleBytes = bundle && 'content' in bundle ? bundle.content.length : 0;
  return Math.ceil((Buffer.byteLength(params.prompt) + bundleBytes) / BYTES_PER_TOKEN);
}

async function conversationUrlOf(channel: Channel, typed: string): Promise<string | undefined> {
  if (typed.includes('/c/') || !channel.mayKnowKeys) return parseTypedConversation(typed).conversationUrl;
  try {
    return (await channel.call('show', { key: typed })).turn.conversationUrl;
  } catch (error) {
    if (!hasCode(error, 'key_unknown', 'invalid_request')) throw error;
    return parseTypedConversation(typed).conversationUrl;
  }
}

export async function dryRun(channel: Channel, options: AskOptions): Promise<DryRun> {
  const request = await buildRequest(options);
  const { params, files, uploads, secrets } = request;
  const { defaults = {} } = channel.isRemote ? await channel.call('status', {}) : readConfig(channel.home.config);
  const isNewChat = params.conversation === undefined && params.after === undefined;
  const project = params.project ?? (isNewChat && !params.temporary && !params.manual ? defaults.project : undefined);
  return {
    dryRun: true,
    conversationUrl:
      params.conversation === undefined ? undefined : await conversationUrlOf(channel, params.conversation),
    projectUrl: project === undefined ? undefined : parseProjectUrl(project),
    account: params.account ?? (isNewChat ? defaults.account : undefined),
    ...(params.manual || !isNewChat ? {} : optionsIn(defaults)),
    ...optionsIn(params),
    prompt: params.prompt,
    promptAsAttachment: params.prompt.length > MAX_TYPED_CHARACTERS,
    files,
    uploads: uploads.map(({ name, mimeType }) => ({ name, mimeType })),
    secrets,
    totals: {
      files: files.length,
      bytes: files.reduce((sum, { bytes }) => sum + bytes, 0),
      estimatedTokens: estimateTokens(request),
    },
  };
}
