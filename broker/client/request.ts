import { checkCombination } from '../../shared/combination.js';
import { TabtetherError } from '../../shared/errors.js';
import { parseProjectUrl, parseTypedConversation } from '../../shared/identity.js';
import { MAX_TYPED_CHARACTERS } from '../../shared/limits.js';
import { parse } from '../../shared/parse.js';
import { normalizePrompt } from '../../shared/prompt.js';
import { AskParams } from '../../shared/wire/ask.js';
import { checkSaveFolder } from './artifacts.js';
import type { AttachedFile } from './files/attach.js';

export interface AskOptions extends Omit<AskParams, 'newKey' | 'clientId'> {
  /** Paths, folders and globs; `!` in front excludes. Text files become one bundle, and others are uploaded. */
  files?: string[];
  /** The folder that `files` are relative to. The default is the process's. */
  cwd?: string;
  /** A folder for the answer's images and files. The broker fetches them, and this client's `wait` writes them. */
  save?: string;
}

export interface DryRun {
  dryRun: true;
  conversationUrl?: string;
  projectUrl?: string;
  /** With the bundle, if that is typed, and without the marker. */
  prompt: string;
  /** The prompt is too long to type. */
  promptAsAttachment: boolean;
  files: AttachedFile[];
  uploads: { name: string; mimeType: string }[];
}

/** Throws for a wrong URL. Anything else may be a turn's key, which only the broker can tell. */
export function conversationUrlIn(typed: string): string | undefined {
  try {
    return parseTypedConversation(typed).conversationUrl;
  } catch (error) {
    if (/^\s*($|https?:\/\/)/i.test(typed)) throw error;
    return undefined;
  }
}

/** Throws for a wrong address, before any file is read. */
function destinationOf({ conversation, project }: AskParams): Pick<DryRun, 'conversationUrl' | 'projectUrl'> {
  return {
    conversationUrl: conversation === undefined ? undefined : conversationUrlIn(conversation),
    projectUrl: project === undefined ? undefined : parseProjectUrl(project),
  };
}

/** Turns the library's options into the socket's request. A bundle's temporary file lives until `use` ends. */
export async function withRequest<Value>(
  options: AskOptions,
  use: (params: AskParams, files: AttachedFile[]) => Promise<Value>,
): Promise<Value> {
  const { files = [], cwd, save, ...rest } = options;
  checkSaveFolder(save);
  if (save !== undefined) rest.fetchFiles = true;
  const checked = parse(AskParams, rest, 'the request');
  const params = { ...checked, prompt: normalizePrompt(checked.prompt) };
  destinationOf(params);
  if (!Array.isArray(files) || files.some((pattern) => typeof pattern !== 'string')) {
    throw new TabtetherError('invalid_request', 'In the request, files must be a list of paths and globs.');
  }
  if (files.length === 0) return use(params, []);
  const { withFiles } = await import('./files/attach.js');
  return withFiles(params, files, cwd ?? process.cwd(), use);
}

export function dryRun(options: AskOptions): Promise<DryRun> {
  return withRequest(options, async (params, files) => {
    checkCombination(params);
    return {
      dryRun: true,
      ...destinationOf(params),
      prompt: params.prompt,
      promptAsAttachment: params.prompt.length > MAX_TYPED_CHARACTERS,
      files,
      uploads: (params.uploads ?? []).map(({ name, mimeType }) => ({ name, mimeType })),
    };
  });
}
