// Whether a page is recent enough for what is to be done in it. Every reload of a sound page is decided here.

import { targetIdOf } from '../../../shared/identity.js';
import { blocksOthers, needsSignIn, ruleFor } from '../../../shared/troubles.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { DocumentState } from '../../../shared/wire/page-reports.js';
import type { TabReport } from '../../../shared/wire/provider/provider.js';
import type { Base } from '../base.js';
import type { Blocks } from '../blocks/blocks.js';
import type { TurnRecord } from '../journal/records.js';
import type { Slots } from '../live/slots.js';
import type { Registry } from '../providers/registry.js';
import { tabsOf } from '../providers/tabs.js';

/** Only a load shows what another device has sent, so a chain of quick follow-ups still loads this often. */
const TRUST_LOAD_MS = 60_000;
/** A page that has refused this often may only be out of date. */
const REFUSALS_BEFORE_RELOAD = 3;

/** The ids and load times of pages. A reload of the extension gives a page a new id, but its load time stays. */
export type Pages = Set<string | number>;

/** What a page is wanted for. `key` is the turn that wants it. */
export type Purpose = {
  key?: string;
} /** `preparedIn` is the page that already holds the prompt. `drafted` are pages that are known to hold a draft. */ & (
  | { to: 'send'; key: string; askedAt: number; ifLastMessage?: string; preparedIn?: string; drafted?: Pages }
  /** Go on watching a pressed turn. `followed` is the page that has watched it so far. */
  | { to: 'follow'; turn: TurnRecord; followed?: string }
  /** Download an answer's file. */
  | { to: 'fetch' }
  /**
   * These need what ChatGPT holds now, which none of the `earlier` pages can show. They differ in what they spare:
   * `read` a draft and a running answer, `inspect` the page of any unfinished turn, and `prove` neither.
   */
  | { to: 'read' | 'inspect' | 'prove'; earlier: Pages }
);

type Sending = Extract<Purpose, { to: 'send' }>;

export const isAmong = (pages: Pages, document: DocumentState | undefined): boolean =>
  !document || pages.has(document.documentId) || pages.has(document.loadedAt);

export class Freshness {
  constructor(
    private readonly base: Base,
    private readonly registry: Registry,
    private readonly blocks: Blocks,
    private readonly slots: Slots,
  ) {}

  /** Every page that is open at this moment. */
  pagesNow(): Pages {
    const documents = this.registry.connected().flatMap(({ tabs }) => tabs.flatMap(({ document }) => document ?? []));
    return new Set(documents.flatMap(({ documentId, loadedAt }) => [documentId, loadedAt]));
  }

  needsReload(document: DocumentState, identity: Identity, purpose: Purpose): boolean {
    return this.isStale(document, identity, purpose) && !this.wouldLoseWork(document, identity, purpose);
  }

  isStale(document: DocumentState, identity: Identity, purpose: Purpose): boolean {
    const { documentId, loadedAt, isGenerating, lastTurnId } = document;
    switch (purpose.to) {
      case 'send':
        return this.mayShowOldTrouble(document, identity, purpose) || this.mayLackMessage(document, identity, purpose);
      case 'follow': {
        const { sentAt = 0, permit } = purpose.turn;
        return documentId !== purpose.followed && loadedAt < sentAt && !isGenerating && lastTurnId === permit?.baseline;
      }
      case 'fetch':
        // A page from before the answer does not show the file.
        return this.isBehind(document, identity);
      default:
        return isAmong(purpose.earlier, document);
    }
  }

  /** The turn's last try failed in this page, and left it showing another trouble, such as a dialog about an upload. */
  isLeftByFailedTry({ documentId }: DocumentState, purpose: Purpose, code: string): boolean {
    const block = purpose.to === 'send' ? this.blocks.ofTurn(purpose.key) : undefined;
    if (block?.documentId !== documentId || block.error.code === code) return false;
    return block.count === ruleFor(block.error.code).tries - 1 && !blocksOthers(code);
  }

  /** The page was fit when the turn was typed into it. Since then the account has changed, or the machine has slept. */
  hasAged(document: DocumentState | undefined, identity: Identity | undefined): boolean {
    if (document && this.predatesAccountChange(document)) return true;
    return identity?.namespace === 'chatgpt.conversation' && this.slots.hasSleptSinceAdmission(targetIdOf(identity));
  }

  /** A load cuts off an answer that is being written, and can lose a person's draft. */
  private wouldLoseWork(document: DocumentState, identity: Identity, purpose: Purpose): boolean {
    const { hasDraft, isGenerating } = document;
    const targetId = targetIdOf(identity);
    if (this.slots.isPageInUse(targetId, purpose.key)) return true;
    switch (purpose.to) {
      case 'send':
        if (this.mayShowOldTrouble(document, identity, purpose)) return false;
        if (hasDraft || purpose.drafted?.has(document.documentId)) return true;
        return isGenerating && !this.isBehind(document, identity);
      case 'read':
        return hasDraft || (isGenerating && this.slots.takenTargets().has(targetId));
      case 'inspect':
        return this.slots.takenTargets().has(targetId);
      default:
        return false;
    }
  }

  /** A page goes on showing a notice, a draft or a running answer after it has gone. */
  private mayShowOldTrouble(document: DocumentState, identity: Identity, { key }: Sending): boolean {
    // A limit's notice may be about another model, or have run out.
    if (document.blocker) return true;
    const block = this.blocks.ofTurn(key);
    if (!block?.documentId) return false;
    if (block.count < Math.min(REFUSALS_BEFORE_RELOAD, ruleFor(block.error.code).tries - 1)) return false;
    // Any page from before the last refusal counts, or two tabs of one target would take turns and neither be loaded.
    if (block.documentId !== document.documentId && document.loadedAt >= block.since) return false;
    // A person's draft and another's answer last long, so their pages are left alone for long.
    const isOld = Date.now() - document.loadedAt >= this.base.settings.config.timing.silenceMs;
    if (block.error.code === 'provider_busy') return isOld;
    if (block.error.code !== 'composer_not_empty') return true;
    // A new chat shows only a copy of the draft, which the person may have cleared in another tab.
    return document.hasDraft && (isOld || identity.namespace === 'chatgpt.bootstrap');
  }

  /** Another device may have sent a message since the page last heard from ChatGPT. */
  private mayLackMessage(document: DocumentState, identity: Identity, sending: Sending): boolean {
    const { askedAt, ifLastMessage, preparedIn } = sending;
    // The page was checked a moment ago, when the prompt was typed, and a load would lose that text.
    if (document.documentId === preparedIn) return this.isBehind(document, identity);
    if (ifLastMessage !== undefined && document.loadedAt < askedAt) return true;
    if (this.predatesAccountChange(document)) return true;
    if (identity.namespace !== 'chatgpt.conversation') return false;
    const { timing, pacing } = this.base.settings.config;
    const last = this.base.journal.turns.sentIn(identity.conversationId, 'last');
    const answeredAt =
      last?.permit?.documentId === document.documentId
        ? Math.min(document.answeredAt ?? Infinity, last.endedAt ?? 0)
        : 0;
    // Turns that are drawn long after the load are no news from the server.
    const seenAt = Math.max(Math.min(document.lastTurnSeenAt, document.loadedAt + timing.loadMs), answeredAt);
    // A turn that was already waiting gets its pacing gap on top.
    const isOld = askedAt - seenAt > timing.freshMs || Math.abs(Date.now() - seenAt) > timing.freshMs + pacing.minGapMs;
    const isLoadOld = Date.now() - document.loadedAt > Math.max(TRUST_LOAD_MS, timing.freshMs);
    return isOld || isLoadOld || this.isBehind(document, identity);
  }

  /** The page was loaded before its account was refused, signed out or changed, and may not show that. */
  private predatesAccountChange({ documentId, loadedAt, fingerprint }: DocumentState): boolean {
    const provider = this.registry.connected().find((one) => one.tabShowing(documentId));
    if (!provider) return false;
    const showsLaterSignOut = ({ document }: TabReport): boolean => {
      const { blocker, blockedAt = 0 } = document ?? {};
      const isLater = loadedAt < blockedAt && blockedAt <= Date.now();
      return needsSignIn(blocker?.code) && isLater && document?.documentId !== documentId;
    };
    if (loadedAt < this.blocks.refusedAt(this.registry.accountOfProvider(provider.id))) return true;
    return provider.tabs.some(showsLaterSignOut) || this.registry.contradicts(provider.id, fingerprint);
  }

  /** The conversation has moved on in another tab or by a failed send. A prompt typed here would fork it. */
  private isBehind(document: DocumentState, identity: Identity): boolean {
    if (identity.namespace !== 'chatgpt.conversation') return false;
    const { documentId, lastTurnId, lastTurnSeenAt, loadedAt } = document;
    const last = this.base.journal.turns.sentIn(identity.conversationId, 'last');
    const wasSentHere = last?.permit?.documentId === documentId;
    if (last && (last.state === 'failed' || last.confirmedAt === undefined)) {
      if (wasSentHere || loadedAt < (last.sentAt ?? 0)) return true;
    } else if (last?.userMessageId && !wasSentHere && lastTurnId !== last.userMessageId) {
      if (lastTurnSeenAt < (last.confirmedAt ?? 0)) return true;
    }
    const others = this.registry.connected().flatMap((provider) => tabsOf(provider, identity));
    return others.some(
      ({ document: other }) =>
        other?.lastTurnId && other.lastTurnId !== lastTurnId && other.lastTurnSeenAt > lastTurnSeenAt,
    );
  }
}
