import type { ErrorCode } from '../../../shared/error-codes.js';
import { TabtetherError } from '../../../shared/errors.js';
import type { Trouble } from '../../../shared/wire/answer.js';
import type { TabReport } from '../../../shared/wire/provider/provider.js';
import type { Provider } from './provider.js';

/** A failure that a page shows, and the tab that shows it. */
export class TabTrouble extends TabtetherError {
  readonly retryAfterMs?: number;
  readonly tool?: string;
  readonly isMissing?: boolean;
  readonly providerId: string;
  readonly tabId?: number;
  readonly documentId?: string;

  constructor(trouble: Trouble, provider: Provider, tab: TabReport | undefined) {
    super(trouble.code as ErrorCode, trouble.message);
    this.retryAfterMs = trouble.retryAfterMs;
    this.tool = trouble.tool;
    this.isMissing = trouble.isMissing;
    this.providerId = provider.id;
    this.tabId = tab?.tabId;
    this.documentId = tab?.document?.documentId;
  }
}
