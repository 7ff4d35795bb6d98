import { hasCode } from '../../../shared/errors.js';
import type { Base } from '../base.js';

/** For a verdict that no caller will ask for again: while the disk is full, it is tried until it commits. */
export async function writeOnceThereIsRoom(
  { signals, settings, log }: Pick<Base, 'signals' | 'settings' | 'log'>,
  write: () => void,
): Promise<void> {
  for (;;) {
    try {
      return write();
    } catch (error) {
      if (!hasCode(error, 'journal_write_failed')) throw error;
      log.fault('writing a verdict', error);
      await signals.pause(settings.config.timing.retryMs);
    }
  }
}
