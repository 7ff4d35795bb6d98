import { TabtetherError } from '../../../../shared/errors.js';
import { TURN_STATES, type Turn, type TurnState } from '../../../../shared/wire/turn.js';
import type { Output } from '../terminal/output.js';
import { styled } from '../terminal/screen.js';
import { table } from '../terminal/table.js';
import { shellQuote } from '../terminal/text.js';
import { ago } from '../views/time.js';
import { note, stateLabel } from '../views/turn.js';
import { withClient } from '../with-client.js';

interface ListFlags {
  state?: string[];
  search?: string;
  prefix?: string;
  since?: string;
  conversation?: string;
  before?: string;
  limit?: number;
}

export function stateNamed(name: string): TurnState {
  const state = TURN_STATES.find((known) => known === name.toLowerCase().replace('-', '_'));
  if (state) return state;
  throw new TabtetherError('invalid_request', `There is no state '${name}'.`, {
    fix: `Use ${TURN_STATES.join(', ')}.`,
  });
}

function hiddenPromptOf({ pruned, temporary }: Turn): string {
  if (pruned) return '(erased)';
  return temporary ? '(temporary chat)' : '';
}

export async function list(output: Output, { state, ...filter }: ListFlags): Promise<void> {
  const states = state?.map(stateNamed);
  const page = await withClient((client) => client.list({ ...filter, states }));
  const rows = page.turns.map((turn) => {
    const { style, text } = stateLabel(turn.state);
    const awaited = turn.textToPaste ? 'manual' : turn.waitingFor;
    const label = styled(style, awaited ? `${text} (${awaited})` : text);
    return [turn.key, label, ago(turn.createdAt), turn.promptPreview || styled('dim', hiddenPromptOf(turn))];
  });
  const layout = { headings: ['KEY', 'STATE', 'ASKED', 'PROMPT'], columns: output.stdout.columns };
  output.result(page, () => (rows.length > 0 ? table(rows, layout) : ''));
  if (output.json) return;
  const oldest = page.turns.at(-1);
  if (page.incomplete) output.say(note(`${page.incomplete.message} ${page.incomplete.fix}`));
  else if (!oldest) output.say('No turns.');
  if (oldest && page.more) output.say(`There are more: add --before ${shellQuote(oldest.key)}`);
}
