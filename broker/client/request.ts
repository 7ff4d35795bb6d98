import { checkCombination } from '../../shared/combination.js';
import { TabtetherError } from '../../shared/errors.js';
import { parseProjectUrl, parseTypedConversation } from '../../shared/identity.js';
import { parse } from '../../shared/parse.js';
import { normalizePrompt } from '../../shared/prompt.js';
import { AskParams } from '../../shared/wire/ask.js';
import { checkDelivery, type Delivery } from './answers/delivery.js';
import type { Message } from './files/attach.js';

export interface AskOptions extends Omit<AskParams, 'newKey' | 'clientId'>, Delivery {
  /** Paths, folders and globs; `!` in front excludes. Text files become one bundle, and others are uploaded. */
  files?: string[];
  /** The folder that `files` and `save` are relative to. The default is the process's. */
  cwd?: string;
  /** What `-` among the `files` stands for. */
  stdin?: Uint8Array | string;
  /** Also send a file with a secret that a folder or glob sweeps in. */
  allowSecrets?: boolean;
}

/** A request that has been checked, with its files read. */
export interface Request extends Omit<Message, 'prompt'> {
  params: Omit<AskParams, 'uploads'>;
}

/** Throws for a wrong URL. Anything else may be a turn's key, which only the broker can tell. */
export function checkConversation(typed: string): void {
  if (/^\s*($|https?:\/\/|(www\.)?chatgpt\.com|chat\.openai\.com)/i.test(typed)) parseTypedConversation(typed);
}

/** `keepsEverything` builds it as version 0.2 did, which left no secret and no node_modules out. */
export async function buildRequest(options: AskOptions, { keepsEverything = false } = {}): Promise<Request> {
  const { files = [], cwd = process.cwd(), stdin, allowSecrets, save, extract, ...rest } = options;
  checkDelivery({ save, extract });
  const { uploads = [], ...params } = parse(AskParams, rest, 'the request');
  const plain: Message = { prompt: normalizePrompt(params.prompt), uploads, files: [], secrets: [] };
  if (params.conversation !== undefined) checkConversation(params.conversation);
  if (params.project !== undefined) parseProjectUrl(params.project);
  if (save !== undefined) params.fetchFiles = true;
  if (!Array.isArray(files) || files.some((pattern) => typeof pattern !== 'string')) {
    throw new TabtetherError('invalid_request', 'In the request, files must be a list of paths and globs.');
  }
  const attaching = { cwd, stdin, allowSecrets: allowSecrets === true, keepsEverything };
  const { prompt, ...message } =
    files.length > 0 ? await (await import('./files/attach.js')).attachFiles(plain, files, attaching) : plain;
  const named = message.uploads.map(({ name, mimeType }) => ({ name, mimeType, path: '' }));
  checkCombination({ ...params, prompt, uploads: named });
  return { ...message, params: { ...params, prompt } };
}
