import { hasCode, TabtetherError, toErrorInfo } from '../../../../shared/errors.js';
import type { Params } from '../../../../shared/wire/methods.js';
import { type DispatchResult, reasonFor } from '../../../../shared/wire/target-port.js';
import { writeOnceThereIsRoom } from '../../journal/full-disk.js';
import type { TurnRecord } from '../../journal/records.js';
import type { Binding } from '../../providers/binding.js';
import { TOPICS } from '../../signals.js';
import { findOrAddTombstone } from '../../turns/keys.js';
import { isPressed } from '../../turns/phases.js';
import { endUnsent } from '../../turns/transitions.js';
import { errorOf } from '../../turns/wait.js';
import type { Services } from '../services.js';
import { Admission, isShortGap } from './admission.js';
import { inSendingPage, type Send } from './page.js';

type Uses = Pick<
  Services,
  | 'journal'
  | 'settings'
  | 'signals'
  | 'log'
  | 'registry'
  | 'accounts'
  | 'targets'
  | 'sends'
  | 'pacing'
  | 'slots'
  | 'blocks'
>;

const MAX_TYPINGS = 8;
const CONFIRMATION_WAIT_MS = 5000;
/** Beyond the time for loading the page. */
const DISPATCH_MS = 25_000;

/** Whatever an account is held for, the broker keeps looking whether it has passed. */
export function reasonIn({ pacing }: Uses, account: string | undefined, code: string): ReturnType<typeof reasonFor> {
  return reasonFor(code, account !== undefined && pacing.waitIn(account, undefined)?.error?.code === code);
}

/** Another turn can press first, or the page fall out of date, while this one is typed. Then it is typed again. */
async function press(uses: Uses, first: Send & { key: string }): Promise<void> {
  const { key, account, identity, model } = first;
  async function pressAfterGap(binding: Binding): Promise<void> {
    for (let wait = uses.pacing.waitIn(account, model); wait; wait = uses.pacing.waitIn(account, model)) {
      if (!isShortGap(wait)) throw TabtetherError.from(errorOf(wait));
      await uses.signals.pause(Math.max((wait.retryAt ?? 0) - Date.now(), 1));
    }
    await uses.sends.dispatch(key, binding, identity);
  }
  for (let send = first, tries = 1; ; send = { ...first, preparedIn: undefined }, tries++) {
    try {
      return await inSendingPage(uses, send, (binding) =>
        Admission.of(uses).inPressOrder(account, () => pressAfterGap(binding)),
      );
    } catch (error) {
      if (!hasCode(error, 'paced') || tries === MAX_TYPINGS) throw error;
    }
  }
}

export async function sendNow(uses: Uses, send: Send & { key: string }): Promise<void> {
  const { journal, signals, settings } = uses;
  // The caller is waiting, and must not find a press made long after it has given up.
  let cancel = (): void => {};
  const tooLate = new Promise((resolve) => {
    cancel = signals.deadline(settings.config.timing.loadMs + DISPATCH_MS, () =>
      resolve(new TabtetherError('command_timeout', 'The page was not ready in time.')),
    );
  });
  const sending = press(uses, send);
  const cause = await Promise.race([sending, tooLate]).catch((error: unknown) => error);
  cancel();
  if (cause === undefined) return;
  await writeOnceThereIsRoom(uses, () => endUnsent(journal, journal.turns.get(send.key), toErrorInfo(cause))).catch(
    (error: unknown) => uses.log.fault('ending a dispatch', error),
  );
}

/** The verdict on a key, for its first caller and for any that repeats the call or lost the reply. */
export async function settleDispatch(uses: Uses, { key }: Params<'target_settle'>): Promise<DispatchResult> {
  const { journal, signals, accounts } = uses;
  findOrAddTombstone(journal, key);
  const turn = (): TurnRecord => journal.turns.get(key);
  const topics = [TOPICS.turn(key)];
  do {
    await signals.until(topics, () => isPressed(turn()) || turn().state === 'not_sent');
    const timeoutMs = Math.min(
      Math.max((turn().sentAt ?? 0) + CONFIRMATION_WAIT_MS - Date.now(), 0),
      CONFIRMATION_WAIT_MS,
    );
    await signals.until(topics, () => turn().state !== 'sending', { timeoutMs });
  } while (!isPressed(turn()) && turn().state !== 'not_sent');
  const settled = turn();
  return isPressed(settled)
    ? { mutation: 'attempted', confirmed: settled.confirmedAt !== undefined, key }
    : {
        mutation: 'not_attempted',
        ...reasonIn(uses, accounts.nameOf(settled.owner), settled.error?.code ?? 'cancelled'),
        key,
      };
}
