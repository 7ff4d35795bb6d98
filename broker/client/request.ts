import { checkCombination } from '../../shared/combination.js';
import { TabtetherError } from '../../shared/errors.js';
import { parseProjectUrl, parseTypedConversation } from '../../shared/identity.js';
import { parse } from '../../shared/parse.js';
import { normalizePrompt } from '../../shared/prompt.js';
import { AskParams } from '../../shared/wire/ask.js';
import { type RowsReadBy, rowsReadBy } from '../../shared/wire/ask-options.js';
import type { OptionValues } from '../../shared/wire/option-row.js';
import { checkDelivery, type Delivery } from './answers/delivery.js';
import type { Message } from './files/message.js';
import { refuseSecrets, screenText } from './files/screen.js';
import type { GivenUpload } from './files/uploads.js';

export interface AskOptions
  extends Omit<AskParams, 'newKey' | 'clientId' | 'uploads' | 'folder' | 'batch' | 'fitted'>,
    Omit<OptionValues<RowsReadBy<'client'>>, keyof Delivery>,
    Delivery {
  uploads?: GivenUpload[];
  /** If given, `files` may come only from these folders, with links resolved. */
  folders?: string[];
  /** The folder that `files` and `save` are relative to. The default is the process's. */
  cwd?: string;
  /** What `-` among the `files` stands for. */
  stdin?: Uint8Array | string;
  /** The file that the prompt was read from. It is screened under this name, which a refusal gives. */
  promptSource?: string;
}

/** A request that has been checked, with its files read. */
export interface Request extends Omit<Message, 'prompt'> {
  params: Omit<AskParams, 'uploads'>;
  /** The prompt without its files. */
  typed: string;
}

const CLIENT_OPTIONS = Object.keys(rowsReadBy('client'));

/** Throws for a wrong URL. Anything else may be a turn's key, which only the broker can tell. */
export function checkConversation(typed: string): void {
  if (/^\s*($|https?:\/\/|(www\.)?chatgpt\.com|chat\.openai\.com)/i.test(typed)) parseTypedConversation(typed);
}

/** Every prompt, file and upload of the library passes here, so this is where secrets are stopped. */
export async function buildRequest(options: AskOptions): Promise<Request> {
  const { cwd = process.cwd(), stdin, promptSource, folders, ...given } = options;
  const { files = [], allowSecrets, save, extract } = given;
  checkDelivery({ save, extract });
  const forBroker = Object.fromEntries(Object.entries(given).filter(([name]) => !CLIENT_OPTIONS.includes(name)));
  const { uploads: listed = [], ...params } = parse(AskParams, forBroker, 'the request');
  const uploads = listed.filter((upload): upload is GivenUpload => !('sha256' in upload));
  if (uploads.length < listed.length) throw new TabtetherError('invalid_request', 'An upload needs a path or base64.');
  const typed = normalizePrompt(params.prompt);
  if (params.conversation !== undefined) checkConversation(params.conversation);
  for (const conversation of params.context ?? []) checkConversation(conversation);
  if (given.zip && files.length === 0) throw new TabtetherError('invalid_request', 'zip needs some files.');
  if (params.project !== undefined) parseProjectUrl(params.project);
  if (!Array.isArray(files) || files.some((pattern) => typeof pattern !== 'string')) {
    throw new TabtetherError('invalid_request', 'In the request, files must be a list of paths and globs.');
  }
  const secrets = await screenText(typed, promptSource);
  if (uploads.length > 0) secrets.push(...(await (await import('./files/screen-files.js')).screenUploads(uploads)));
  const plain: Message = { prompt: typed, uploads, files: [], secrets, texts: [] };
  const attaching = { cwd, stdin, folders, zip: given.zip, allowSecrets: allowSecrets === true };
  const { prompt, ...message } =
    files.length > 0 ? await (await import('./files/attach.js')).attachFiles(plain, files, attaching) : plain;
  if (!attaching.allowSecrets) refuseSecrets(message.secrets.filter(({ leftOut }) => !leftOut));
  const named = message.uploads.map(({ name, mimeType }) => ({ name, mimeType, path: '' }));
  checkCombination({ ...params, prompt, uploads: named });
  return { ...message, typed, params: { ...params, prompt } };
}
