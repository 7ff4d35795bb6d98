import { BUILD } from '../../../../shared/version.js';
import { type LoadsInfo, refusedIds, type Status } from '../../../../shared/wire/status.js';
import { explain } from '../terminal/output.js';
import { type Styled, styled, type Text } from '../terminal/screen.js';
import { table } from '../terminal/table.js';
import { providersView } from './providers.js';

function sendingView({ paused, attention }: Status): string | Styled {
  if (attention.some(({ code }) => code.startsWith('journal_')))
    return styled('yellow', 'held until the journal is mended');
  return paused ? styled('yellow', 'paused; `tabtether resume` goes on') : 'on';
}

function loadsView({ account, left, most, gapMs, nextAt }: LoadsInfo, isNamed: boolean): string {
  const seconds = (ms: number): string => `${Math.max(Math.ceil(ms / 1000), 0)} s`;
  const next = nextAt ? `; the next in ${seconds(Date.parse(nextAt) - Date.now())}` : '';
  const budget = gapMs === 0 ? 'not limited' : `${left} of ${most} left, one more each ${seconds(gapMs)}${next}`;
  return isNamed ? `${account}: ${budget}` : budget;
}

export function statusView(current: Status, columns: number): Text {
  const { brokerPid, build, providers, turns, attention, configError, loads = [] } = current;
  const counts = Object.entries(turns).flatMap(([state, count]) => (count > 0 ? [`${count} ${state}`] : []));
  const needs: Status['attention'] = configError ? [configError, ...attention] : attention;
  const isRefused = refusedIds(current).length > 0;
  const hasGone = !isRefused && providers.length > 0 && providers.every(({ connected }) => !connected);
  return [
    table([
      ['Broker', `running, pid ${brokerPid}, build ${build}`],
      ...(build === BUILD
        ? []
        : [['Command', styled('yellow', `build ${BUILD}; \`tabtether setup\` upgrades the broker to it`)]]),
      ['Sending', sendingView(current)],
      ...loads.map((one) => ['Loads', loadsView(one, loads.length > 1)]),
      ['Turns', counts.join(', ') || 'none'],
    ]),
    '\n',
    isRefused && providers.length === 0 ? '' : providersView(providers, columns, refusedIds(current)),
    hasGone ? '\nThe browser has gone. Start it again; turns wait for it.\n' : '',
    needs.map((need) => ['\n', styled('yellow', need.key ?? 'needs you'), ': ', explain(need, need.key), '\n']),
  ];
}
