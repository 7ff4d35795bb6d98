import { ruleFor } from '../../../shared/troubles.js';
import type { WaitingFor } from '../../../shared/wire/turn.js';
import type { Block } from '../journal/records.js';
import type { Wait } from '../turns/wait.js';

/** What tells one block from another. A newer block of the same name takes the older one's place. */
export type BlockName = Pick<Block, 'scope' | 'subject' | 'model'>;

export const isInForce = (block: Block | undefined): boolean => block !== undefined && block.until > Date.now();

export const waitingForOf = ({ error }: Block): WaitingFor => ruleFor(error.code).waitingFor;

export const waitOf = (block: Block): Wait => ({
  waitingFor: waitingForOf(block),
  retryAt: block.until,
  error: block.error,
});

/** The wait for the first of these blocks that is in force. */
export function waitForAny(...blocks: (Block | undefined)[]): Wait | undefined {
  const block = blocks.find(isInForce);
  return block && waitOf(block);
}

export const modelBlockName = (account: string, model = ''): BlockName => ({
  scope: 'model',
  subject: account,
  model: model.toLowerCase(),
});
