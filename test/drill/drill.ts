// Changes one thing about the simulator's page, and asks for a new chat and a follow-up in it.
import { defaultAnswer } from '../../simulator/index.js';
import { until } from '../support/rig.js';
import { changesFor, markupOfPage } from './changes.js';

export const DRILL_CONFIG = { timing: { loadMs: 2500, confirmMs: 2500 } };
const SEND_BY_MS = 4000;

async function closeTabs(rig) {
  await rig.closeSiteTabs();
  await until(async () => (await rig.client.status()).providers[0].tabs === 0);
}

/** From the unchanged page: empty, with a draft, while it answers, and finished. */
export async function listChanges(rig) {
  const tab = await rig.browser.openTab(rig.site.url);
  const markups = [];
  const look = async (css) => {
    await rig.browser.waitFor(tab, (css) => document.querySelector(css) !== null, css);
    markups.push(await rig.browser.evaluate(tab, markupOfPage));
  };
  await look('.ProseMirror');
  const turn = rig.site.nextTurn().think('Hmm').write('So ');
  await rig.browser.typeInto(tab, 'Hello');
  await look('[type=submit]');
  await rig.browser.typeInto(tab, '', { submit: true });
  await look('[data-markdown-animated]');
  turn.finish('it is.');
  await look('[data-talvt-turn-state=complete]');
  await closeTabs(rig);
  return changesFor(markups);
}

/** `done`, `refused` before the press, or `wrong`, with the reason. */
export async function drill(rig, change) {
  const { site, client } = rig;
  site.reset();
  site.configure({ change });
  await client.resume();
  const turns = [];
  for (const prompt of ['First *one*', 'Second']) {
    const turn = await rig.turn({ prompt, after: turns.at(-1)?.key, sendByMs: SEND_BY_MS }, 20_000);
    turns.push(turn);
    if (turn.state !== 'done') break;
  }
  await closeTabs(rig);

  const done = turns.filter(({ state }) => state === 'done');
  const sends = site.presses.filter(({ kind }) => kind === 'send');
  const isRight = ({ answer, conversationId }, index) =>
    answer.markdown === defaultAnswer(site.messages[index]?.text ?? '') &&
    conversationId === site.messages[0].conversationId;
  const wrong = [
    site.presses.length > sends.length && `pressed ${site.presses.map(({ kind }) => kind)}`,
    (sends.length > done.length || site.requests.length !== done.length) &&
      `${sends.length} presses for ${done.length} answers`,
    turns.some(({ state }) => state !== 'done' && state !== 'not_sent') && `ended ${turns.at(-1).state}`,
    !done.every(isRight) && 'a wrong answer',
    done.length > 0 && !site.messages[0]?.text.endsWith('\nFirst *one*') && 'a changed prompt',
  ].find(Boolean);
  if (wrong) return { outcome: 'wrong', why: wrong };
  if (done.length === 2) return { outcome: 'done' };
  const { timeline } = await client.show(turns.at(-1).key);
  return { outcome: 'refused', why: timeline.map(({ detail }) => detail.code).find(Boolean) };
}
