// The page into which the target port types. Unlike a page of `ask`, it may be in a tab that the person has open.

import { Binding, isUnresponsive } from '../providers/binding.js';
import { tabsOf } from '../providers/tabs.js';
import type { Pages, Purpose } from '../targets/freshness.js';
import type { Opening } from '../targets/opener.js';
import type { Targets } from '../targets/targets.js';
import type { Candidate, Route } from './routes.js';

/** The stale pages that hold a draft. They are asked, because a heartbeat can lag behind a person's typing. */
async function stalePagesWithDraft(targets: Targets, { account, identity }: Route, purpose: Purpose): Promise<Pages> {
  const drafted: Pages = new Set();
  for (const provider of targets.ranked(account, identity)) {
    for (const tab of tabsOf(provider, identity)) {
      const { document } = tab;
      if (!document || isUnresponsive(provider, tab) || !targets.freshness.needsReload(document, identity, purpose))
        continue;
      const seen = await new Binding(provider, document.documentId)
        .run({ kind: 'observe', identity })
        .catch(() => undefined);
      if (seen?.observation.composerText?.trim()) drafted.add(document.documentId);
    }
  }
  return drafted;
}

export async function portOpening(
  targets: Targets,
  turn: Candidate,
  route: Route,
  preparedIn?: string,
): Promise<Opening> {
  const { key, request, createdAt } = turn;
  const how: Opening = {
    need: 'write',
    create: true,
    clientId: request.clientId,
    preferredDocumentId: preparedIn,
    urgency: 'impatient',
  };
  // `resume` sends the draft that is in the composer, and a load could lose that.
  if (request.mode === 'resume') return how;
  const purpose = { to: 'send', key, askedAt: createdAt, preparedIn } as const;
  return { ...how, purpose: { ...purpose, drafted: await stalePagesWithDraft(targets, route, purpose) } };
}
