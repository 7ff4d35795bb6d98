import type { ExportOptions } from '../../../client/answers/export.js';
import { checkOutputFile, writeOutputFile } from '../../../client/answers/output-file.js';
import type { Output } from '../terminal/output.js';
import { withClient } from '../with-client.js';
import { stateNamed } from './list.js';

interface ExportFlags extends Omit<ExportOptions, 'names' | 'states'> {
  state?: string[];
  output?: string;
}

export async function exportTexts(output: Output, names: string[], flags: ExportFlags): Promise<void> {
  const { state, output: file, ...options } = flags;
  const format = options.format ?? (/\.(jsonl|ndjson)$/i.test(file ?? '') ? 'jsonl' : 'markdown');
  if (file !== undefined) checkOutputFile(file);
  if (names.length === 1) output.soughtKey = names[0];
  output.progress.show('exporting');
  const { text, ...records } = await withClient((client) =>
    client.export({ ...options, names, format, states: state?.map(stateNamed) }),
  );
  if (file !== undefined && text) writeOutputFile(file, text);
  output.result(records, () => (file === undefined ? text : ''));
  if (!text && !output.json) output.say('No turns.');
}
