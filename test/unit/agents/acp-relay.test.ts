import { expect, test, vi } from 'vitest';
import { relayTurn } from '../../../broker/frontends/acp/relay.js';
import { exitCodeOf } from '../../../broker/frontends/cli/exit-codes.js';
import { describeError } from '../../../shared/errors.js';

function relay(turn) {
  const updates = { note: vi.fn(), say() {}, send() {} };
  const client = { stream: () => [{ type: 'end', turn }] };
  return { notes: updates.note.mock.calls, ended: relayTurn(client, 'k', updates, new AbortController().signal) };
}

test('a turn whose text has gone fails the prompt', async () => {
  const { ended } = relay({ key: 'k', state: 'done', pruned: true, error: describeError('text_erased', 'Erased.') });
  await expect(ended).rejects.toMatchObject({ data: { code: 'text_erased' } });
});

test.for([
  [{ toolIgnored: true }, 'did not use the tool'],
  [{ modelMismatch: true, model: 'mini' }, 'written by mini'],
  [{ lossy: 'A widget.' }, 'A widget.'],
])('an answer with %j is told to the editor, and is exit 7 in a shell', async ([answer, words]) => {
  const turn = { key: 'k', state: 'done', answer };
  const { notes, ended } = relay(turn);
  await ended;
  expect([notes, exitCodeOf(turn)]).toEqual([[[expect.stringContaining(words)]], 7]);
});
