import { EXIT } from '../../exit-codes.js';
import { checkWaitFlags } from '../../follow-turn.js';
import type { Output } from '../../terminal/output.js';
import { table } from '../../terminal/table.js';
import { note, saveCommand } from '../../views/turn.js';
import { withClient } from '../../with-client.js';

export async function files(output: Output, key: string, flags: { save?: string }): Promise<void> {
  checkWaitFlags(flags);
  if (flags.save !== undefined) output.progress.show('fetching the files');
  const result = await withClient((client) => client.files(key, flags));
  const { artifacts } = result;
  const rows = artifacts.map(({ kind, name, ref, size, path }) => [kind, String(size ?? ''), path ?? name ?? ref]);
  output.result(result, () => (rows.length > 0 ? table(rows, { headings: ['KIND', 'BYTES', 'FILE'] }) : ''));
  const unsaved = artifacts.filter(({ path }) => !path);
  if (flags.save !== undefined && unsaved.length > 0) process.exitCode = EXIT.lossy;
  if (output.json) return;
  for (const { name, ref, problem } of unsaved)
    if (problem) output.say(note(`${name ?? ref} is not fetched: ${problem}`));
  if (artifacts.length === 0) output.say('The turn has no images or files.');
  else if (flags.save === undefined) output.say(`To get them: ${saveCommand(key)}`);
}
