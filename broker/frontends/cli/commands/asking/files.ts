import { toErrorInfo } from '../../../../../shared/errors.js';
import { EXIT } from '../../exit-codes.js';
import { checkWaitFlags } from '../../follow-turn.js';
import type { Output } from '../../terminal/output.js';
import { table } from '../../terminal/table.js';
import { note } from '../../views/turn.js';
import { withClient } from '../../with-client.js';

export async function files(output: Output, key: string, flags: { save?: string }): Promise<void> {
  checkWaitFlags(flags);
  output.progress.show('fetching the files');
  const result = await withClient(async (client) => {
    if (flags.save !== undefined) return client.files(key, flags);
    // With no browser, the files that are kept can still be listed.
    return client.files(key, { fetch: true }).catch(async (error: unknown) => {
      const { artifacts } = await client.files(key);
      const problem = toErrorInfo(error).message;
      return { artifacts: artifacts.map((artifact) => (artifact.sha256 ? artifact : { ...artifact, problem })) };
    });
  });
  const { artifacts } = result;
  const rows = artifacts.map(({ kind, name, ref, size, path }) => [kind, String(size ?? ''), path ?? name ?? ref]);
  output.result(result, () => (rows.length > 0 ? table(rows, { headings: ['KIND', 'BYTES', 'FILE'] }) : ''));
  const unsaved = artifacts.filter(({ sha256 }) => !sha256);
  if (unsaved.length > 0) process.exitCode = EXIT.lossy;
  if (output.json) return;
  for (const { name, ref, problem } of unsaved)
    if (problem) output.say(note(`${name ?? ref} is not fetched: ${problem}`));
  if (artifacts.length === 0) output.say('The turn has no images or files.');
}
