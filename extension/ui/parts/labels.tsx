import type { VNode } from 'preact';
import type { TurnState } from '../../../shared/wire/turn.js';
import { STATE_NAMES } from './wording.js';

const KEY_END_LENGTH = 14;

export function StateTag({ state }: { state: TurnState }): VNode {
  return (
    <span class="tag" data-state={state}>
      {STATE_NAMES[state]}
    </span>
  );
}

/** A key on one line. One that does not fit loses its middle, since the keys of one job differ at their ends. */
export function KeyLabel({ text }: { text: string }): VNode {
  const characters = [...text];
  const cut = characters.length > KEY_END_LENGTH ? -KEY_END_LENGTH : 0;
  return (
    <bdi class="key" dir="ltr" title={text}>
      <bdi dir="ltr">{characters.slice(0, cut).join('')}</bdi>
      <bdi dir="ltr">{characters.slice(cut).join('')}</bdi>
    </bdi>
  );
}

export function FirstCommand(): VNode {
  return (
    <>
      <p>Ask something from a terminal, and it shows up here.</p>
      <code>tabtether ask "Say hello"</code>
    </>
  );
}
