import browser from 'webextension-polyfill';
import { countUnderWay, needsOf, type Snapshot } from '../../../shared/wire/screens.js';

const [RED, AMBER, GREY, BLUE] = ['#c0272d', '#a35200', '#566070', '#3548d4'];

const short = (count: number) => (count > 99 ? '99+' : String(count));

function badgeFor(snapshot: Snapshot): { text: string; color: string; summary: string } {
  if (!snapshot.connected) return { text: '!', color: RED, summary: 'not connected' };
  const { paused } = snapshot.status;
  const attention = needsOf(snapshot.status);
  const underWay = countUnderWay(snapshot.status);
  const summary = [
    attention.length > 0 && `${attention.length} ${attention.length === 1 ? 'thing needs' : 'things need'} you`,
    paused && 'paused',
    underWay > 0 && `${underWay} under way`,
  ]
    .filter(Boolean)
    .join(', ');
  const [first] = attention;
  if (first) return { text: `${short(attention.length)}!`, color: AMBER, summary: `${summary}\n${first.message}` };
  if (paused) return { text: 'II', color: GREY, summary };
  return { text: underWay > 0 ? short(underWay) : '', color: BLUE, summary: summary || 'ready' };
}

export async function showBadge(snapshot: Snapshot): Promise<void> {
  const { text, color, summary } = badgeFor(snapshot);
  await Promise.all([
    browser.action.setBadgeText({ text }),
    browser.action.setBadgeBackgroundColor({ color }),
    browser.action.setBadgeTextColor({ color: '#ffffff' }),
    browser.action.setTitle({ title: `tabtether: ${summary}` }),
  ]);
}
