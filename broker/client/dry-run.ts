import { isTyped } from '../../shared/combination.js';
import { hasCode } from '../../shared/errors.js';
import { parseProjectUrl, parseTypedConversation } from '../../shared/identity.js';
import { tokensInBytes } from '../../shared/tokens.js';
import { type ComposerOptions, optionsIn } from '../../shared/wire/composer-options.js';
import type { Channel } from './channel.js';
import type { AttachedFile } from './files/message.js';
import type { SecretFile } from './files/screen.js';
import { type AskOptions, buildRequest, type Request } from './request.js';
import { fitted } from './submit.js';
import { defaultsOf, typingLimitFor } from './typing-limit.js';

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
  /** The tokens are of the prompt and the bundle, counted if they are many. `tokenLimit` is how many can be typed. */
  totals: { files: number; bytes: number; estimatedTokens: number; tokenLimit: number };
}

export function estimateTokens({ params, files, uploads }: Request): number {
  if (params.fitted) return params.fitted.tokens;
  const bundle = files.some(({ sentAs }) => sentAs === 'bundle') ? uploads.at(-1) : undefined;
  const bundleBytes = bundle && 'content' in bundle ? bundle.content.length : 0;
  return tokensInBytes(Buffer.byteLength(params.prompt) + bundleBytes);
}

async function conversationUrlOf(channel: Channel, typed: string): Promise<string | undefined> {
  if (typed.trim() === 'current') return undefined;
  if (typed.includes('/c/') || !channel.mayKnowKeys) return parseTypedConversation(typed).conversationUrl;
  try {
    return (await channel.call('show', { key: typed })).turn.conversationUrl;
  } catch (error) {
    if (!hasCode(error, 'key_unknown', 'invalid_request')) throw error;
    return parseTypedConversation(typed).conversationUrl;
  }
}

export async function dryRun(channel: Channel, options: AskOptions): Promise<DryRun> {
  const request = await fitted(channel, await buildRequest(options));
  const { params, files, uploads, secrets } = request;
  const defaults = await defaultsOf(channel);
  const isNewChat = params.conversation === undefined && params.after === undefined && !params.continue;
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
    promptAsAttachment: !isTyped(params),
    files,
    uploads: uploads.map(({ name, mimeType }) => ({ name, mimeType })),
    secrets,
    totals: {
      files: files.length,
      bytes: files.reduce((sum, { bytes }) => sum + bytes, 0),
      estimatedTokens: estimateTokens(request),
      tokenLimit: (await typingLimitFor(channel, params)).tokens,
    },
  };
}
