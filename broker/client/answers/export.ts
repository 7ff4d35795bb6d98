import { constants } from 'node:buffer';
import { hasCode, TabtetherError } from '../../../shared/errors.js';
import type { Params, Result, TurnReport } from '../../../shared/wire/methods.js';
import type { Transcript } from '../../../shared/wire/page-reports.js';
import type { ExportedTurn, ExportRecord } from './export-record.js';
import { asJsonLines, asMarkdown } from './export-text.js';

/** The client's methods that an export reads from. */
interface Source {
  list(filter: Params<'list'>): Promise<Result<'list'>>;
  show(key: string): Promise<TurnReport>;
  read(conversation: string): Promise<Transcript>;
}

export interface ExportOptions extends Omit<Params<'list'>, 'limit' | 'before'> {
  /** Keys of turns, and URLs or ids of whole conversations. Without any, the turns that pass the filters, but for temporary chats. */
  names?: string[];
  format?: 'markdown' | 'jsonl';
}

export interface Export {
  /** Oldest first, or as they were named. */
  turns: ExportedTurn[];
  conversations: Transcript[];
  /** All of it, in the format. */
  text: string;
}

/** One turn or conversation. The `text`s of all the pieces, joined, are the export. */
export type ExportPiece = ExportRecord & { text: string };

/** A tool's pill may come before the marker, on its line. */
const MARKER_LINE = /^[^\n]{0,80}?\b(tt[a-z\d]{14})[ \t\\]*\n/;
const CONVERSATION = /\/c\/|^\s*(current$|https?:\/\/|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\s*$)/i;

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

export function unmarked(transcript: Transcript): Transcript {
  const { messages } = transcript;
  const markers = messages.flatMap(({ role, markdown }) => (role === 'user' && MARKER_LINE.exec(markdown)?.[1]) || []);
  return { ...transcript, messages: messages.map((one) => ({ ...one, markdown: without(markers, one.markdown) })) };
}

async function keysPassing(client: Source, filter: Params<'list'>): Promise<string[]> {
  const keys: string[] = [];
  for (let before: string | undefined, more = true; more; ) {
    const page = await client.list({ ...filter, before, limit: 1000 });
    for (const { key, error, temporary } of page.turns) if (!temporary && error?.code !== 'key_unseen') keys.push(key);
    before = page.turns.at(-1)?.key;
    more = page.more;
  }
  return keys.reverse();
}

function readWhole(client: Source, conversation: string): Promise<Transcript> {
  return client.read(conversation).catch((error: unknown) => {
    if (!hasCode(error, 'provider_disconnected')) throw error;
    const fix = `${error.fix} \`tabtether export --conversation URL\` gives its stored turns without a browser.`;
    throw TabtetherError.from({ code: error.code, message: error.message, fix });
  });
}

/** Turns come first. All are read before any is given, so that a wrong name leaves nothing half written. */
async function recordsNamed(client: Source, names: string[]): Promise<ExportRecord[]> {
  const [turns, conversations]: [ExportRecord[], ExportRecord[]] = [[], []];
  for (const name of names) {
    try {
      turns.push({ turn: exportedTurn(await client.show(name)) });
    } catch (error) {
      if (!hasCode(error, 'key_unknown', 'invalid_request') || !CONVERSATION.test(name)) throw error;
      conversations.push({ conversation: unmarked(await readWhole(client, name)) });
    }
  }
  return [...turns, ...conversations];
}

async function* recordsPassing(client: Source, filter: Params<'list'>): AsyncGenerator<ExportRecord> {
  for (const key of await keysPassing(client, filter)) yield { turn: exportedTurn(await client.show(key)) };
}

export async function* exportPieces(client: Source, options: ExportOptions): AsyncGenerator<ExportPiece> {
  const { names = [], format = 'markdown', ...filter } = options;
  if (format !== 'markdown' && format !== 'jsonl') {
    throw new TabtetherError('invalid_request', 'In the request, format must be one of markdown, jsonl.');
  }
  if (names.length > 0 && Object.values(filter).some((value) => value !== undefined)) {
    throw new TabtetherError('invalid_request', 'Name what to export, or give filters, not both.');
  }
  let isFirst = true;
  for await (const record of names.length > 0 ? await recordsNamed(client, names) : recordsPassing(client, filter)) {
    yield { ...record, text: format === 'jsonl' ? asJsonLines(record) : asMarkdown(record, isFirst) };
    isFirst = false;
  }
}

export async function exportText(client: Source, options: ExportOptions): Promise<Export> {
  const whole: Export = { turns: [], conversations: [], text: '' };
  for await (const { turn, conversation, text } of exportPieces(client, options)) {
    if (whole.text.length + text.length > constants.MAX_STRING_LENGTH) {
      const fix = 'Use exportEach(), which gives it turn by turn.';
      throw new TabtetherError('invalid_request', 'The export is too long for one string.', { fix });
    }
    if (turn) whole.turns.push(turn);
    else whole.conversations.push(conversation);
    whole.text += text;
  }
  return whole;
}
