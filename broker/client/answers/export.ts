import { hasCode, TabtetherError } from '../../../shared/errors.js';
import type { Artifact } from '../../../shared/wire/answer.js';
import type { Params, TurnReport } from '../../../shared/wire/methods.js';
import type { Transcript } from '../../../shared/wire/page-reports.js';
import type { Turn } from '../../../shared/wire/turn.js';
import type { Client } from '../client.js';
import { asJsonLines, asMarkdown } from './export-text.js';

export interface ExportOptions extends Omit<Params<'list'>, 'limit' | 'before'> {
  /** Keys of turns, and URLs or ids of whole conversations. Without any, the turns that pass the filters. */
  names?: string[];
  format?: 'markdown' | 'jsonl';
}

export interface ExportedTurn
  extends Pick<Turn, 'key' | 'state' | 'createdAt' | 'conversationUrl' | 'pruned' | 'partial'> {
  prompt?: string;
  /** The names of the uploads. */
  files?: string[];
  answer?: string;
  model?: string;
  lossy?: string;
  sources?: { url: string; title?: string }[];
  artifacts?: Artifact[];
  error?: string;
}

export interface Export {
  /** Oldest first, or as they were named. */
  turns: ExportedTurn[];
  conversations: Transcript[];
  /** All of it, in the format. */
  text: string;
}

/** A tool's pill may come before the marker, on its line. */
const MARKER_LINE = /^[^\n]{0,80}?\b(tt[a-z\d]{14})[ \t\\]*\n/;
const CONVERSATION = /\/c\/|^\s*(https?:\/\/|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\s*$)/i;

/** An answer may quote the marker too. */
function without(markers: string[], text: string): string {
  return markers.reduce((rest, marker) => rest.replace(new RegExp(`${marker}([ \\t\\\\]*\\n+| ?)`, 'g'), ''), text);
}

function exportedTurn({ turn, request }: TurnReport): ExportedTurn {
  const { key, state, createdAt, conversationUrl, pruned, answer, partial, error } = turn;
  const plain = (text?: string) => text && without(request?.marker ? [request.marker] : [], text);
  const { model, lossy, sources, artifacts } = answer ?? {};
  const files = request?.files.length ? request.files.map(({ name }) => name) : undefined;
  const texts = { prompt: request?.prompt, files, answer: plain(answer?.markdown), partial: plain(partial) };
  return {
    key,
    state,
    createdAt,
    conversationUrl,
    pruned,
    ...texts,
    model,
    lossy,
    sources,
    artifacts,
    error: error?.message,
  };
}

function unmarked(transcript: Transcript): Transcript {
  const { messages } = transcript;
  const markers = messages.flatMap(({ role, markdown }) => (role === 'user' && MARKER_LINE.exec(markdown)?.[1]) || []);
  return { ...transcript, messages: messages.map((one) => ({ ...one, markdown: without(markers, one.markdown) })) };
}

async function keysPassing(client: Client, filter: Params<'list'>): Promise<string[]> {
  const keys: string[] = [];
  for (let before: string | undefined, more = true; more; ) {
    const page = await client.list({ ...filter, before, limit: 1000 });
    for (const { key, error } of page.turns) if (error?.code !== 'key_unseen') keys.push(key);
    before = page.turns.at(-1)?.key;
    more = page.more;
  }
  return keys.reverse();
}

function readWhole(client: Client, conversation: string): Promise<Transcript> {
  return client.read(conversation).catch((error: unknown) => {
    if (!hasCode(error, 'provider_disconnected')) throw error;
    const fix = `${error.fix} \`tabtether export --conversation URL\` gives its stored turns without a browser.`;
    throw TabtetherError.from({ code: error.code, message: error.message, fix });
  });
}

export async function exportText(client: Client, options: ExportOptions): Promise<Export> {
  const { names = [], format = 'markdown', ...filter } = options;
  if (format !== 'markdown' && format !== 'jsonl') {
    throw new TabtetherError('invalid_request', 'In the request, format must be one of markdown, jsonl.');
  }
  if (names.length > 0 && Object.values(filter).some((value) => value !== undefined)) {
    throw new TabtetherError('invalid_request', 'Name what to export, or give filters, not both.');
  }
  const turns: ExportedTurn[] = [];
  const conversations: Transcript[] = [];
  for (const name of names.length > 0 ? names : await keysPassing(client, filter)) {
    try {
      turns.push(exportedTurn(await client.show(name)));
    } catch (error) {
      if (!hasCode(error, 'key_unknown', 'invalid_request') || !CONVERSATION.test(name)) throw error;
      conversations.push(unmarked(await readWhole(client, name)));
    }
  }
  return { turns, conversations, text: (format === 'jsonl' ? asJsonLines : asMarkdown)(turns, conversations) };
}
