import browser from 'webextension-polyfill';
import type { Snapshot } from '../../../shared/wire/screens.js';
import type { Attention } from '../../../shared/wire/status.js';

const STORAGE_KEY = 'notified';
/** How long after connecting the tabs may take to report their troubles again. */
const REPORTING_MS = 30_000;

/** Fixed words: a notification can show on a lock screen, so it quotes nothing from a page or a turn. */
const NOTICES = new Map([
  ['signed_out', { title: 'Sign in to ChatGPT', message: 'Nothing can be sent until you sign in.' }],
  ['challenge', { title: 'ChatGPT shows a check', message: 'Complete it in its tab; waiting turns then go on.' }],
  ['rate_limit', { title: 'ChatGPT is limiting requests', message: 'Sending resumes by itself after a while.' }],
  ['usage_cap', { title: 'A ChatGPT usage limit is reached', message: 'Turns for that model wait until it resets.' }],
  ['account_changed', { title: 'Another ChatGPT account is signed in', message: 'Turns wait for the earlier one.' }],
  ['approval_needed', { title: 'ChatGPT asks for your approval', message: 'Click to answer in its tab.' }],
  ['answer_choice', { title: 'ChatGPT offers two answers', message: 'Click to choose one in its tab.' }],
  ['delivery_unknown', { title: 'A prompt may or may not have been sent', message: 'Click to look into it.' }],
]);

const OF_ONE_TURN = ['delivery_unknown', 'approval_needed', 'answer_choice'];

/** One sign-out is one trouble, however many tabs and turns it holds up. */
export function attentionId({ code, key, providerId }: Attention): string {
  return `${code}:${(OF_ONE_TURN.includes(code) ? key : providerId) ?? ''}`;
}

/** Raises one desktop notification for each trouble, and takes it down when the trouble is over. */
export class Notifier {
  private queue: Promise<unknown> = Promise.resolve();
  private notified?: Set<string>;
  private connection?: { since: number; seen: Set<string> };

  update(snapshot: Snapshot): Promise<void> {
    const run = () => this.apply(snapshot);
    const done = this.queue.then(run, run);
    this.queue = done;
    return done;
  }

  private async apply(snapshot: Snapshot): Promise<void> {
    if (!snapshot.connected) {
      this.connection = undefined;
      return;
    }
    this.connection ??= { since: Date.now(), seen: new Set() };
    this.notified ??= new Set((await browser.storage.local.get({ [STORAGE_KEY]: [] }))[STORAGE_KEY] as string[]);
    const { notified, connection } = this;
    const current = new Map(
      snapshot.status.attention.flatMap((item) => {
        const notice = NOTICES.get(item.code);
        return notice ? [[attentionId(item), notice] as const] : [];
      }),
    );
    for (const id of current.keys()) connection.seen.add(id);

    // Just after a whileart, a trouble that is missing may only be unreported.
    const haveTabsReported = Date.now() - connection.since > REPORTING_MS;
    const over = [...notified].filter((id) => !current.has(id) && (connection.seen.delete(id) || haveTabsReported));
    const fresh = [...current].filter(([id]) => !notified.has(id));
    if (over.length + fresh.length === 0) return;

    for (const id of over) notified.delete(id);
    for (const [id] of fresh) notified.add(id);
    await browser.storage.local.set({ [STORAGE_KEY]: [...notified] });
    const iconUrl = browser.runtime.getURL('dist/extension/ui/icon-128.png');
    await Promise.all([
      ...over.map((id) => browser.notifications.clear(id)),
      ...fresh.map(([id, notice]) => browser.notifications.create(id, { type: 'basic', iconUrl, ...notice })),
    ]);
  }
}
