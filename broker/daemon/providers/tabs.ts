// What a tab's heartbeat says about it.
import { targetIdOf } from '../../../shared/identity.js';
import { conversationIdOf, conversationUrlOf, placeOf } from '../../../shared/place.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { DocumentState } from '../../../shared/wire/page-reports.js';
import type { TabReport } from '../../../shared/wire/provider/provider.js';
import type { Provider } from './provider.js';

export type ConversationTarget = Extract<Identity, { namespace: 'chatgpt.conversation' }>;
export type BootstrapTarget = Extract<Identity, { namespace: 'chatgpt.bootstrap' }>;

export function conversationIn(tab: TabReport): ConversationTarget | undefined {
  // A temporary chat's stream has an id, but nothing can be loaded by it.
  if (placeOf(tab.url).kind === 'temporary') return undefined;
  const inAddress = conversationIdOf(tab.url);
  const conversationId = inAddress ?? tab.document?.conversationId;
  if (!conversationId) return undefined;
  const canonicalUrl = inAddress ? tab.url.replace(/\/?([?#].*)?$/, '') : conversationUrlOf(conversationId);
  return { namespace: 'chatgpt.conversation', conversationId, canonicalUrl };
}

export function bootstrapOf({ openedFor }: TabReport): BootstrapTarget | undefined {
  return openedFor?.namespace === 'chatgpt.bootstrap' ? openedFor : undefined;
}

export function holdsChat(tab: TabReport): boolean {
  const { kind } = placeOf(tab.url);
  return kind === 'conversation' || kind === 'provisional';
}

/** A tab stays its conversation's when the site sends it to the home or sign-in page. */
export function targetIdsOf(tab: TabReport): string[] {
  const opened = bootstrapOf(tab) ?? (holdsChat(tab) ? undefined : tab.openedFor);
  return [conversationIn(tab), opened].flatMap((identity) => (identity ? targetIdOf(identity) : []));
}

export function tabsOf(provider: Provider, identity: Identity): TabReport[] {
  const targetId = targetIdOf(identity);
  return provider.tabs.filter((tab) => targetIdsOf(tab).includes(targetId));
}

export function isAstray(tab: TabReport, identity: Identity): boolean {
  if (identity.namespace === 'chatgpt.conversation') {
    return conversationIn(tab)?.conversationId !== identity.conversationId;
  }
  const place = placeOf(tab.url);
  if (place.kind === 'temporary') return placeOf(identity.projectUrl).kind !== 'temporary';
  return !holdsChat(tab) && (place.kind !== 'new' || place.projectId !== placeOf(identity.projectUrl).projectId);
}

export function isOursToChange(tab: TabReport): boolean {
  return tab.ownerToken !== '' && !tab.active;
}

/** Nothing in it stands in the way of a prompt. */
export function isClear(document: DocumentState): boolean {
  return document.hasEditor && !document.blocker && !document.isGenerating && !document.hasDraft;
}
