import type { DocumentState } from '../../../shared/wire/page-reports.js';
import { isDelivered } from './exchange.js';
import type { Witnesses } from './witnesses.js';

export type Origin = Pick<DocumentState, 'documentId' | 'loadedAt'>;

export function describeDocument(
  witnesses: Witnesses,
  origin: Origin,
  before: DocumentState | undefined,
): DocumentState {
  const { page } = witnesses;
  const exchanges = witnesses.exchanges();
  const composer = page.composer();
  const blocker = witnesses.blocker(exchanges.at(-1));
  const lastTurnId = exchanges.findLast(isDelivered)?.id;
  const isGenerating = witnesses.isGenerating(exchanges.at(-1));
  // A short answer can begin and end between two readings.
  const isNewSend = before?.lastTurnId !== lastTurnId && witnesses.stream.sent().at(-1)?.userMessageId === lastTurnId;
  const wasAnswering = before && (before.isGenerating || isNewSend);
  const isSameBlock = before?.blocker?.code === blocker?.code;
  return {
    documentId: origin.documentId,
    loadedAt: origin.loadedAt,
    url: page.url(),
    title: page.title(),
    conversationId: witnesses.conversationId(),
    projectTitle: page.projectTitle(),
    layout: witnesses.layout(),
    fingerprint: page.fingerprint(),
    isParsing: page.isParsing() || undefined,
    isBlank: page.isBlank(),
    hasEditor: composer !== undefined,
    hasDraft: composer !== undefined && (composer.text().trim() !== '' || composer.fileNames().length > 0),
    hasMessages: exchanges.length > 0,
    isGenerating,
    answeredAt: wasAnswering && !isGenerating ? Date.now() : before?.answeredAt,
    blocker,
    blockedAt: blocker && (isSameBlock ? before?.blockedAt : Date.now()),
    quota: witnesses.stream.quota(),
    lastTurnId,
    // A script that is injected late cannot tell how old the turns are that it finds.
    lastTurnSeenAt: before ? (before.lastTurnId === lastTurnId ? before.lastTurnSeenAt : Date.now()) : origin.loadedAt,
  };
}
