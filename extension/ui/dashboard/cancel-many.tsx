import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { ActionButton, Button, useActions } from '../parts/actions.js';
import { ErrorNotice } from '../parts/notice.js';
import type { Route } from '../parts/route.js';
import { count } from '../parts/wording.js';
import { call } from '../parts/worker.js';
import { isCancellable } from '../turn/controls.js';

const AT_A_TIME = 500;

/** Every unsent turn that the filters let through, on any page. */
async function unsentKeys({ state, search }: Route): Promise<string[]> {
  const keys: string[] = [];
  for (let before: string | undefined, more = true; more; ) {
    const page = await call('list', {
      states: state ? [state] : ['queued', 'sending'],
      search,
      before,
      limit: AT_A_TIME,
    });
    keys.push(...page.turns.filter(isCancellable).map(({ key }) => key));
    [before, more] = [page.turns.at(-1)?.key, page.more];
  }
  return keys;
}

async function cancelAll(keys: string[]): Promise<string> {
  let cancelled = 0;
  for (let from = 0; from < keys.length; from += AT_A_TIME) {
    const { turns } = await call('cancel_many', { keys: keys.slice(from, from + AT_A_TIME) });
    cancelled += turns.filter(({ state }) => state === 'not_sent').length;
  }
  const late = keys.length - cancelled;
  return `Cancelled ${count(cancelled, 'turn')}.${late > 0 ? ` It was too late for ${late.toLocaleString()}.` : ''}`;
}

interface Props {
  route: Route;
  hasUnsent: boolean;
  /** Keys, never a filter: a turn that is queued after the choice is not cancelled with it. */
  selected: string[];
  select(keys: string[]): void;
}

export function CancelMany({ route, hasUnsent, selected, select }: Props): ComponentChildren {
  const actions = useActions();
  const [outcome, setOutcome] = useState('');
  const selectAll = async () => {
    setOutcome('');
    select(await unsentKeys(route));
  };
  const cancel = async () => {
    setOutcome(await cancelAll(selected));
    select([]);
  };
  if (!hasUnsent && selected.length === 0 && !outcome) return null;
  return (
    <>
      <div class="many">
        {hasUnsent && <ActionButton actions={actions} name="Select all unsent" look="quiet" onPress={selectAll} />}
        <span class="muted" role="status">
          {selected.length === 0 && outcome}
        </span>
        {selected.length > 0 && (
          <>
            <Button look="quiet" onPress={() => select([])}>
              Select none
            </Button>
            <ActionButton actions={actions} name="cancel" look="danger" onPress={cancel}>
              {`Cancel ${count(selected.length, 'turn')}`}
            </ActionButton>
          </>
        )}
      </div>
      <ErrorNotice error={actions.error} />
    </>
  );
}
