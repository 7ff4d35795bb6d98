import { TabtetherError } from '../../../../shared/errors.js';
import type { ExportOptions, ExportPiece } from '../../../client/answers/export.js';
import { checkOutputFile, writeOutputPieces } from '../../../client/answers/output-file.js';
import { EXIT } from '../exit-codes.js';
import type { Output } from '../terminal/output.js';
import { note } from '../views/turn.js';
import { withClient } from '../with-client.js';
import { stateNamed } from './list.js';

interface ExportFlags extends Omit<ExportOptions, 'names' | 'states'> {
  state?: string[];
  output?: string;
}

/** Writes `{ turns, conversations }` as its members come. All turns come before the first conversation. */
class JsonExport {
  private turns = 0;
  private readonly conversations: unknown[] = [];

  next({ turn, conversation }: ExportPiece): string {
    if (turn) return `${this.turns++ === 0 ? '{"turns":[' : ','}${JSON.stringify(turn)}`;
    this.conversations.push(conversation);
    return '';
  }

  end(): string {
    return `${this.turns === 0 ? '{"turns":[' : ''}],"conversations":${JSON.stringify(this.conversations)}}\n`;
  }
}

/** A turn that was named must be there. It is checked first, so that no earlier export is replaced by less. */
async function* refusingErased(pieces: AsyncIterable<ExportPiece>, output: Output): AsyncGenerator<ExportPiece> {
  const all: ExportPiece[] = [];
  for await (const piece of pieces) all.push(piece);
  const erased = all.find(({ turn }) => turn?.pruned)?.turn;
  if (erased) {
    output.key = erased.key;
    throw new TabtetherError('text_erased', `The text of the turn ${erased.key} was erased.`);
  }
  yield* all;
}

export async function exportTexts(output: Output, names: string[], flags: ExportFlags): Promise<void> {
  const { state, output: file, ...options } = flags;
  const format = options.format ?? (/\.(jsonl|ndjson)$/i.test(file ?? '') ? 'jsonl' : 'markdown');
  if (file !== undefined) checkOutputFile(file);
  if (names.length === 1) output.soughtKey = names[0];
  const json = output.json ? new JsonExport() : undefined;
  const counts = { all: 0, erased: 0 };

  async function* texts(pieces: AsyncIterable<ExportPiece>): AsyncGenerator<string> {
    for await (const piece of names.length > 0 ? refusingErased(pieces, output) : pieces) {
      // From here on, Ctrl-C must leave the time to remove the unfinished file.
      (file === undefined ? output.ending : output.interruption()).throwIfAborted();
      counts.all++;
      if (piece.turn?.pruned) counts.erased++;
      if (json) await output.print(json.next(piece));
      yield piece.text;
    }
  }

  output.progress.show('exporting');
  try {
    await withClient(async (client) => {
      const all = texts(client.exportEach({ ...options, names, format, states: state?.map(stateNamed) }));
      if (file !== undefined) return writeOutputPieces(file, all);
      for await (const text of all) if (!json) await output.print(text);
    });
  } catch (error) {
    if (!output.ending.aborted) throw error;
    if (file === undefined) return;
    process.exitCode = EXIT.other;
    return output.say(`The export was interrupted, so ${file} is left as it was.`);
  }
  if (counts.erased > 0) process.exitCode = EXIT.lossy;
  if (json) return output.print(json.end());
  if (counts.all === 0) output.say('No turns.');
  if (counts.erased > 0)
    output.say(note(`${counts.erased} of the ${counts.all} turns are listed without their text (text_erased).`));
}
