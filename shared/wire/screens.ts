import * as z from 'zod/mini';
import type { ErrorInfo } from '../errors.js';
import { text } from './fields.js';
import { Attention, type Status } from './status.js';

/** Runtime ports on which the worker sends a `Snapshot` after each change. */
export const SCREEN_PORTS = ['popup', 'dashboard'] as const;
export type ScreenPort = (typeof SCREEN_PORTS)[number];

/** The socket methods that the popup and dashboard may call. None of them takes a prompt or a file. */
export const ScreenMethod = z.enum([
  'list',
  'show',
  'progress',
  'cancel',
  'stop',
  'retry',
  'resend',
  'cancel_many',
  'files',
  'file_read',
  'recheck',
  'resolve',
  'pause',
  'resume',
  'forget',
  'usage',
  'batch_progress',
]);
export type ScreenMethod = z.output<typeof ScreenMethod>;

export const ScreenRequest = z.union([
  z.object({ kind: z.literal('call'), method: ScreenMethod, params: z.unknown() }),
  z.object({ kind: z.literal('open_dashboard'), key: text }),
  z.object({ kind: z.literal('open_attention'), attention: Attention }),
]);
export type ScreenRequest = z.output<typeof ScreenRequest>;
export type ScreenReply = { ok: true; result: unknown } | { ok: false; error: ErrorInfo };

export type Snapshot =
  | { connected: false; problem?: ErrorInfo }
  | {
      connected: true;
      providerId: string;
      status: Status;
      /** The turns that changed since the last snapshot. Absent when any may have. */
      changedKeys?: string[];
    };

/** The tab that shows the trouble, if it is in this browser: another browser's tab ids mean other tabs here. */
export function localTabOf(attention: Attention, providerId: string): number | undefined {
  return attention.providerId === providerId ? attention.tabId : undefined;
}

export function countUnderWay({ turns }: Status): number {
  return turns.queued + turns.sending + turns.generating;
}

/** All that needs a person, a broken config.json included. */
export function needsOf({ attention, configError }: Status): Attention[] {
  if (!configError || attention.some(({ code }) => code === configError.code)) return attention;
  const { code, message, fix } = configError;
  return [{ code, message, fix }, ...attention];
}
