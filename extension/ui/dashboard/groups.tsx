import type { ComponentChildren, VNode } from 'preact';
import type { Result } from '../../../shared/wire/methods.js';
import { useReading } from '../parts/reading.js';
import { clip, count } from '../parts/wording.js';
import { call } from '../parts/worker.js';

type Listed = Result<'list'>['turns'];

/** A page's turns by batch, or else by conversation. Each group stands where its newest turn does. */
export function groupsOf(turns: Listed): Map<string, Listed> {
  const groups = new Map<string, Listed>();
  for (const turn of turns) {
    const name = turn.batch ?? turn.conversationId ?? `turn ${turn.key}`;
    groups.set(name, [...(groups.get(name) ?? []), turn]);
  }
  return groups;
}

function BatchHeading({ batch }: { batch: string }): VNode {
  const { turns = {} } = useReading(batch, () => call('batch_progress', { batch })).value ?? {};
  const total = Object.values(turns).reduce((sum, number) => sum + number, 0);
  const { done = 0, queued = 0, sending = 0, generating = 0 } = turns;
  const unanswered = total - done - queued - sending - generating;
  return (
    <li class="group">
      <bdi>{`Batch ${clip(batch.slice(0, batch.lastIndexOf('/')), 60)}`}</bdi>
      <progress value={done} max={Math.max(total, 1)} />
      <span>{`${done} of ${total} done${unanswered > 0 ? `, ${unanswered} without an answer` : ''}`}</span>
    </li>
  );
}

export function GroupHeading({ turns }: { turns: Listed }): ComponentChildren {
  const batch = turns[0]?.batch;
  if (batch) return <BatchHeading batch={batch} />;
  return turns.length > 1 && <li class="group">{`One conversation, ${count(turns.length, 'turn')} here`}</li>;
}
