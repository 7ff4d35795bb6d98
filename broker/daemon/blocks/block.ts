import { ruleFor } from '../../../shared/troubles.js';
import type { ComposerOptions } from '../../../shared/wire/composer-options.js';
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

/** A tool's limit is kept beside the models' own. */
export const toolBlockName = (account: string, tool: string): BlockName => modelBlockName(account, `tool:${tool}`);

/** What a turn asks for that ChatGPT or a budget can limit. */
export type Wanted = Pick<ComposerOptions, 'model' | 'effort' | 'tool'>;
