import { TabtetherError } from '../../../shared/errors.js';
import type { Turn } from '../../../shared/wire/turn.js';
import type { Stage } from './stage.js';

const TURN_LIMIT_MS = 90_000;

const FIRST = { key: 'demo-1', prompt: 'In one sentence: what is an idempotency key?' };
const FIRST_ANSWER = 'A name for a request, so that **repeating** the request does not repeat its effect.';
const SECOND = { key: 'demo-2', prompt: 'Give me three rules for using one.' };
const BEFORE_KILL = '1. Choose the key before you send.\n';
const AFTER_KILL = '2. Keep it across every retry.\n3. Never use it for another request.';

export type Say = (line: string) => void;

export interface DemoResult {
  simulator: true;
  conversationUrl: string | undefined;
  turns: Turn[];
  /** How many messages the simulator accepted, by its own log. */
  messagesReceived: number;
  /** What was checked against that log. A check that fails is thrown. */
  checks: string[];
}

const quoted = (text: string): string => text.trimEnd().replace(/^/gm, '   | ');

export async function playScenes(stage: Stage, say: Say, signal: AbortSignal): Promise<DemoResult> {
  const { site, client } = stage;
  const waiting = { timeoutMs: TURN_LIMIT_MS, signal };
  const checks: string[] = [];
  const check = (holds: boolean, claim: string): void => {
    if (!holds) throw failure(`it is not true that ${claim}`);
    checks.push(claim);
    say(`   ok: ${claim}`);
  };
  const answered = async (key: string): Promise<Turn> => {
    const turn = await client.wait(key, waiting);
    if (!turn.answer || turn.state !== 'done') throw unfinished(turn);
    say(quoted(turn.answer.markdown));
    return turn;
  };

  signal.throwIfAborted();
  const browser = await stage.startBrowser();
  say(`\n1. Ask, under the key ${FIRST.key}: ${FIRST.prompt}`);
  site.script(FIRST_ANSWER);
  await client.ask(FIRST);
  const first = await answered(FIRST.key);
  check(first.answer?.markdown === site.messages[0]?.answer, 'the answer is exactly what the simulator wrote');

  say('\n2. Ask again under the same key, as a supervisor would after its own crash.');
  const repeat = await client.ask(FIRST);
  check(repeat.answer?.markdown === FIRST_ANSWER, 'the stored answer came back');
  check(site.requests.length === 1, 'the simulator has received one message');

  say(`\n3. Follow up, and kill the browser mid-answer: ${SECOND.prompt}`);
  const writing = site.nextTurn().write(BEFORE_KILL);
  await client.ask({ ...SECOND, conversation: first.conversationUrl });
  for await (const event of client.stream(SECOND.key, waiting)) {
    if (event.type === 'end') throw unfinished(event.turn);
    if (event.type !== 'text') continue;
    say(quoted(`${event.text.trimEnd()} …`));
    break;
  }
  await browser.kill();
  check(site.messages[1]?.state === 'generating', 'the browser got SIGKILL while the answer was being written');
  writing.finish(AFTER_KILL);
  say('   A new browser starts, with none of the old tabs.');
  await stage.startBrowser();
  const second = await answered(SECOND.key);
  const conversations = new Set([first, second, ...site.messages].map(({ conversationId }) => conversationId));
  check(conversations.size === 1, `the same conversation came back, ${second.conversationUrl}`);
  check(second.answer?.markdown === site.messages[1]?.answer && !second.answer?.lossy, 'the answer is whole');
  check(site.requests.length === 2, 'the simulator has received two messages, one for each key');

  const { conversationUrl } = second;
  return { simulator: true, conversationUrl, turns: [first, second], messagesReceived: site.messages.length, checks };
}

function failure(cause: string): TabtetherError {
  return new TabtetherError('internal_error', `The demo failed: ${cause}.`, {
    fix: 'Set TABTETHER_CHROMIUM to another Chromium and run it again. If it still fails, report this output.',
  });
}

function unfinished({ key, state, waitingFor, error }: Turn): TabtetherError {
  const details = [waitingFor && `waiting for ${waitingFor}`, error?.message].filter(Boolean);
  return failure([`${key} is ${state}`, ...details].join(', '));
}
