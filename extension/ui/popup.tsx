import type { VNode } from 'preact';
import type { Result } from '../../shared/wire/methods.js';
import { countUnderWay, needsOf } from '../../shared/wire/screens.js';
import type { Status } from '../../shared/wire/status.js';
import { ActionButton, type Actions, Button, useActions } from './parts/actions.js';
import { FirstCommand, KeyLabel, StateTag } from './parts/labels.js';
import { BrokerNotice, Masthead } from './parts/masthead.js';
import { NeedList } from './parts/needs.js';
import { ErrorNotice } from './parts/notice.js';
import { useReading } from './parts/reading.js';
import { startScreen, useConnected } from './parts/snapshot.js';
import { UsageSummary } from './parts/usage.js';
import { clip, describeActivity } from './parts/wording.js';
import { call, request } from './parts/worker.js';

const SHOWN_TURNS = 4;

async function readUnderWay() {
  // Two reads, since a long queue would otherwise hide the older turns that are really running.
  const pages = await Promise.all([
    call('list', { states: ['sending', 'generating'], limit: SHOWN_TURNS }),
    call('list', { states: ['queued'], limit: SHOWN_TURNS }),
  ]);
  return pages.flatMap(({ turns }) => turns);
}

async function openDashboard(key?: string): Promise<void> {
  await request({ kind: 'open_dashboard', key });
  // Firefox leaves a popup open when a tab comes up behind it.
  window.close();
}

function Rows({ turns, count, actions }: { turns: Result<'list'>['turns']; count: number; actions: Actions }): VNode {
  const shown = turns.slice(0, SHOWN_TURNS);
  return (
    <>
      <ul class="rows">
        {shown.map((turn) => (
          <li key={turn.key}>
            <ActionButton actions={actions} name={turn.key} look="running" onPress={() => openDashboard(turn.key)}>
              <span class="preview" dir="auto">
                {clip(turn.promptPreview || turn.key, 200)}
              </span>
              <StateTag state={turn.state} />
              <span class="muted">{describeActivity(turn) ?? <KeyLabel text={turn.key} />}</span>
            </ActionButton>
          </li>
        ))}
      </ul>
      {shown.length > 0 && count > shown.length && <p class="muted">{`and ${count - shown.length} more`}</p>}
    </>
  );
}

function Running({ count, actions }: { count: number; actions: Actions }): VNode {
  const { value: turns = [], error } = useReading('under way', readUnderWay);
  return error ? <ErrorNotice error={error} /> : <Rows turns={turns} count={count} actions={actions} />;
}

function UnderWay({ status, actions }: { status: Status; actions: Actions }): VNode {
  const count = countUnderWay(status);
  return (
    <section class="under-way">
      <h2>{count > 0 ? `Under way (${count})` : 'Under way'}</h2>
      {count > 0 ? <Running count={count} actions={actions} /> : <p class="muted">Nothing is running.</p>}
      {Object.values(status.turns).every((turns) => turns === 0) && <FirstCommand />}
    </section>
  );
}

function Popup(): VNode {
  const [status, actions] = [useConnected()?.status, useActions()];
  const needs = status ? needsOf(status) : [];
  return (
    <>
      <Masthead actions={actions} />
      <main>
        <ErrorNotice error={actions.error} />
        <BrokerNotice />
        {needs.length > 0 && (
          <section class="needs-you">
            <h2>Needs you</h2>
            <NeedList needs={needs} actions={actions} />
          </section>
        )}
        {status && <UnderWay status={status} actions={actions} />}
        {status && <UsageSummary status={status} />}
      </main>
      <footer>
        <Button look="primary" onPress={() => actions.run('open dashboard', openDashboard)}>
          Open dashboard
        </Button>
      </footer>
    </>
  );
}

startScreen('popup', Popup);
