import type { ErrorInfo } from '../../shared/errors.js';

export type LinkStatus = { connected: true; providerId: string } | { connected: false; problem?: ErrorInfo };

/** The worker's line to the broker, as the extension's own screens use it. */
export interface BrokerAccess {
  readonly status: LinkStatus;
  /** Any socket method. Rejects with a TabtetherError, `broker_unavailable` when there is no connection. */
  call(method: string, params: unknown): Promise<unknown>;
  onStatus(listener: (status: LinkStatus) => void): void;
}
