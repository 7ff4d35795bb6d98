import type { TurnReport } from '../../../shared/wire/methods.js';
import type { Turn } from '../../../shared/wire/turn.js';
import { type Content, h, type View } from '../parts/view.js';
import { call } from '../parts/worker.js';
import type { OpenTurn } from './open-turn.js';

/** A refusal usually means that the turn has moved on, so it is read again either way. */
async function change(open: OpenTurn, ask: () => Promise<Turn>): Promise<Turn> {
  open.remark = undefined;
  try {
    return await ask();
  } finally {
    await open.report.refresh();
  }
}

export function turnButtons(open: OpenTurn, { turn, request }: TurnReport): Content {
  const { key, state, attemptId } = turn;
  const button = (label: string, ask: () => Promise<Turn>) =>
    open.actions.button(label, label, () => change(open, ask));
  const recheck = async () => {
    const after = await change(open, () => call('recheck', { key }));
    if (after.state === state) open.remark = { about: state, text: 'The recheck found nothing new.' };
  };
  return [
    (state === 'queued' || state === 'sending') &&
      turn.mutation === 'not_attempted' &&
      button('Cancel', () => call('cancel', { key })),
    state === 'generating' && button('Stop', () => call('stop', { key })),
    state === 'not_sent' && request && button('Retry', () => call('retry', { key, attemptId })),
    (state === 'unknown' || state === 'failed') &&
      open.actions.button('Recheck', open.actions.isPending('Recheck') ? 'Rechecking…' : 'Recheck', recheck),
  ];
}

function abandonRow(open: OpenTurn): View {
  const { key, actions, isConfirmingAbandon: isAsking } = open;
  const toggle = () => {
    open.isConfirmingAbandon = !isAsking;
  };
  const abandon = () => change(open, () => call('resolve', { key, abandon: true }));
  return h(
    'div.abandon',
    {},
    h('span', {}, isAsking ? 'This key will never be sent again. Abandon it?' : 'Not there, or no longer wanted?'),
    // One button in both steps: it keeps the focus, so pressing Enter twice abandons nothing.
    actions.button('ask to abandon', isAsking ? 'Keep it' : 'Abandon…', toggle),
    isAsking && actions.button('abandon', 'Abandon turn', abandon, '.danger'),
  );
}

export function resolveForm(open: OpenTurn): View {
  const onsubmit = (event: SubmitEvent) => {
    event.preventDefault();
    const conversation = String(new FormData(event.target as HTMLFormElement).get('conversation'));
    void open.actions.run('resolve', () => change(open, () => call('resolve', { key: open.key, conversation })));
  };
  const isPending = open.actions.isPending('resolve');
  return h(
    'form.resolve',
    { onsubmit },
    h('label', { for: 'conversation' }, 'Found it in ChatGPT? Paste the conversation URL'),
    h(
      'div.field',
      {},
      h('input', {
        id: 'conversation',
        name: 'conversation',
        required: true,
        autocomplete: 'off',
        spellcheck: false,
        placeholder: 'https://chatgpt.com/c/…',
      }),
      h('button.primary', { type: 'submit', 'aria-disabled': isPending }, isPending ? 'Resolving…' : 'Resolve'),
    ),
    abandonRow(open),
  );
}
