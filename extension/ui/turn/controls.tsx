import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { TurnReport } from '../../../shared/wire/methods.js';
import type { Turn } from '../../../shared/wire/turn.js';
import { ActionButton, type Actions, Button } from '../parts/actions.js';
import { call } from '../parts/worker.js';

export function isCancellable({ state, mutation }: Turn): boolean {
  return (state === 'queued' || state === 'sending') && mutation === 'not_attempted';
}

export function isStalled({ error }: Turn): boolean {
  return error?.code === 'turn_stalled';
}

/** What can be done to a turn as it stands, by the name of its button. */
export function changesFor({ turn, request }: TurnReport): [name: string, change: () => Promise<Turn>][] {
  const { key, state, attemptId } = turn;
  const all: [string, unknown, () => Promise<Turn>][] = [
    ['Cancel', isCancellable(turn), () => call('cancel', { key })],
    ['Stop', state === 'generating', () => call('stop', { key })],
    ['Resend', (state === 'not_sent' && request) || turn.resendable, () => call('resend', { key, attemptId })],
    ['Recheck', state === 'unknown' || state === 'failed' || turn.stopUnconfirmed, () => call('recheck', { key })],
  ];
  return all.flatMap(([name, applies, change]) => (applies ? [[name, change]] : []));
}

interface Props {
  turn: Turn;
  actions: Actions;
}

interface LastingProps {
  actions: Actions;
  verb: string;
  question: string;
  warning: string;
  onConfirm(): unknown;
}

/** For what cannot be undone. */
function Confirmed({ actions, verb, question, warning, onConfirm }: LastingProps): VNode {
  const [isAsking, setAsking] = useState(false);
  return (
    <div class="abandon">
      <span>{isAsking ? warning : question}</span>
      {/* One button in both steps: it keeps the focus, so pressing Enter twice does nothing. */}
      <Button onPress={() => setAsking(!isAsking)}>{isAsking ? 'Keep it' : `${verb}…`}</Button>
      {isAsking && <ActionButton actions={actions} name={`${verb} turn`} look="danger" onPress={onConfirm} />}
    </div>
  );
}

export function Abandon({ turn: { key, state }, actions }: Props): VNode {
  return (
    <Confirmed
      actions={actions}
      verb="Abandon"
      question={state === 'unknown' ? 'Not there, or no longer wanted?' : 'Will it never end?'}
      warning="This key will never be sent again. Abandon it?"
      onConfirm={() => call('resolve', { key, abandon: true })}
    />
  );
}

export function Forget({ turn: { key }, actions }: Props): VNode {
  return (
    <Confirmed
      actions={actions}
      verb="Forget"
      question="Its text and files are kept on this computer."
      warning="Erase them for good, with those of its resends and steers? ChatGPT keeps its own copy."
      onConfirm={() => call('forget', { keys: [key] })}
    />
  );
}

export function ResolveForm({ turn, actions }: Props): VNode {
  const onSubmit = (event: SubmitEvent) => {
    event.preventDefault();
    const conversation = String(new FormData(event.target as HTMLFormElement).get('conversation'));
    void actions.run('resolve', () => call('resolve', { key: turn.key, conversation }));
  };
  const isPending = actions.isPending('resolve');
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
      <Abandon turn={turn} actions={actions} />
    </form>
  );
}
