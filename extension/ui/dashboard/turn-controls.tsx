import type { ComponentChildren, VNode } from 'preact';
import type { TurnReport } from '../../../shared/wire/methods.js';
import type { Turn } from '../../../shared/wire/turn.js';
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

export function turnButtons(open: OpenTurn, { turn, request }: TurnReport): ComponentChildren {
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

function abandonRow(open: OpenTurn): VNode {
  const { key, actions, isConfirmingAbandon: isAsking } = open;
  const toggle = () => {
    open.isConfirmingAbandon = !isAsking;
  };
  const abandon = () => change(open, () => call('resolve', { key, abandon: true }));
  return (
    <div class="abandon">
      <span>{isAsking ? 'This key will never be sent again. Abandon it?' : 'Not there, or no longer wanted?'}</span>
      {/* One button in both steps: it keeps the focus, so pressing Enter twice abandons nothing. */}
      {actions.button('ask to abandon', isAsking ? 'Keep it' : 'Abandon…', toggle)}
      {isAsking && actions.button('abandon', 'Abandon turn', abandon, 'danger')}
    </div>
  );
}

export function resolveForm(open: OpenTurn): VNode {
  const onSubmit = (event: SubmitEvent) => {
    event.preventDefault();
    const conversation = String(new FormData(event.target as HTMLFormElement).get('conversation'));
    void open.actions.run('resolve', () => change(open, () => call('resolve', { key: open.key, conversation })));
  };
  const isPending = open.actions.isPending('resolve');
  return (
    <form class="resolve" onSubmit={onSubmit}>
      <label for="conversation">Found it in ChatGPT? Paste the conversation URL</label>
      <div class="field">
        <input
          id="conversation"
          name="conversation"
          required={true}
          autocomplete="off"
          spellcheck={false}
          placeholder="https://chatgpt.com/c/…"
        />
        <button class="primary" type="submit" aria-disabled={isPending}>
          {isPending ? 'Resolving…' : 'Resolve'}
        </button>
      </div>
      {abandonRow(open)}
    </form>
  );
}
