// The only place where Send is pressed.
import { PERMIT_LIFETIME_MS } from '../../../shared/limits.js';
import { Permit } from '../../../shared/wire/provider-replies.js';
import type { DispatchReport, Refusal, ResultOf } from '../../../shared/wire/results.js';
import { isDelivered } from '../conversation/exchange.js';
import { hasMarker } from '../conversation/locate.js';
import type { Scene } from '../conversation/witnesses.js';
import { refusalFrom, refuse } from '../refuse.js';
import type { CommandOf, Tools } from './context.js';
import { Filling } from './fill.js';

async function giveUp(filling: Filling, error: unknown): Promise<Refusal> {
  const draftLeft = await filling.withdraw().catch(() => true);
  return { ...refusalFrom(error), draftLeft };
}

export async function prepare(tools: Tools, { identity, draft }: CommandOf<'prepare'>): Promise<ResultOf<'prepare'>> {
  const filling = new Filling(tools, identity, draft);
  return {
    kind: 'prepared',
    refusal: await filling.fill().then(
      () => undefined,
      (error: unknown) => giveUp(filling, error),
    ),
  };
}

/** A person may have pressed Send on a draft that an earlier attempt left. */
function refuseIfSent(scene: Scene, { marker, draft }: CommandOf<'dispatch'>): void {
  const sent = marker && scene.exchanges().findLast((exchange) => hasMarker(exchange, marker, draft.text));
  if (sent)
    refuse(isDelivered(sent) ? 'already_delivered' : 'provider_busy', 'The conversation already shows this prompt.');
}

function baselineOf(scene: Scene, { identity }: CommandOf<'dispatch'>): string | null | undefined {
  return identity.namespace === 'chatgpt.bootstrap' ? null : scene.exchanges().findLast(isDelivered)?.id;
}

/** Gives up on a broker that does not answer, so that the page's other commands can go on. */
function arm({ link }: Tools, request: object): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, PERMIT_LIFETIME_MS);
    link
      .call('arm', request)
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}

export async function dispatch(tools: Tools, command: CommandOf<'dispatch'>): Promise<DispatchReport> {
  const { scene, documentId, watchers } = tools;
  const { identity, draft, attemptId, marker } = command;
  const filling = new Filling(tools, identity, draft);
  let nonce: string | undefined;
  let click: () => void;
  try {
    refuseIfSent(scene, command);
    await filling.fill();
    refuseIfSent(scene, command);
    const baseline = baselineOf(scene, command);
    // One clock stands still while the machine sleeps, and the other can be set back.
    const askedAt = [Date.now(), performance.now()] as const;
    nonce = crypto.randomUUID();
    const permit = Permit.safeParse(await arm(tools, { attemptId, documentId, nonce, baseline })).data;

    // From here to the click is one synchronous task: nothing can change between the checks and the press.
    if (permit?.nonce !== nonce) refuse('permit_expired', 'No permit came in time.');
    click = filling.check();
    if (baselineOf(scene, command) !== baseline) refuse('target_identity_changed', 'The conversation has moved on.');
    const age = Math.max(Math.abs(Date.now() - askedAt[0]), performance.now() - askedAt[1]);
    if (age >= PERMIT_LIFETIME_MS) refuse('permit_expired', 'The permit came too late to be used.');
    const conversationId = identity.namespace === 'chatgpt.conversation' ? identity.conversationId : undefined;
    watchers.notePress({ attemptId, text: draft.text, marker, conversationId, baseline });
  } catch (error) {
    return { kind: 'dispatch', attemptId, nonce, mutation: 'not_attempted', refusal: await giveUp(filling, error) };
  }
  // Outside the `try`: whatever the click does or throws, it is never reported as not attempted.
  click();
  return { kind: 'dispatch', attemptId, nonce, mutation: 'attempted' };
}
