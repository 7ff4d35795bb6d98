import type { VNode } from 'preact';
import type { TurnState } from '../../../shared/wire/turn.js';
import { STATE_NAMES } from './wording.js';

const KEY_END_LENGTH = 14;
const AROUND_PARTING = 5;

export function StateTag({ state }: { state: TurnState }): VNode {
  return (
    <span class="tag" data-state={state}>
      {STATE_NAMES[state]}
    </span>
  );
}

/** Where a key first differs from the one among `others` that is most like it. */
function partingOf(characters: string[], others: string[]): number {
  const partings = others.map((other) => {
    const theirs = [...other];
    return characters.findIndex((character, at) => character !== theirs[at]);
  });
  return Math.max(0, ...partings);
}

/** A key on one line. One that does not fit keeps its end, and the place where it differs from the `others`. */
export function KeyLabel({ text, others = [] }: { text: string; others?: string[] }): VNode {
  const characters = [...text];
  const end = Math.max(0, characters.length - KEY_END_LENGTH);
  const parting = partingOf(characters, others);
  const from = parting > AROUND_PARTING && parting < end ? parting - AROUND_PARTING : end;
  const to = Math.min(end, from + 3 * AROUND_PARTING);
  const part = (start: number, stop?: number): string => characters.slice(start, stop).join('');
  return (
    <bdi class="key" dir="ltr" title={text}>
      <bdi dir="ltr">{part(0, from)}</bdi>
      <bdi dir="ltr" class="kept differs">
        {part(from, to)}
      </bdi>
      <bdi dir="ltr">{part(to, end)}</bdi>
      <bdi dir="ltr" class="kept">
        {part(end)}
      </bdi>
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
