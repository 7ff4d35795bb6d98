import type { PageCommand } from '../../../shared/wire/commands.js';
import type { Watchers } from '../conversation/watchers.js';
import type { Witnesses } from '../conversation/witnesses.js';
import type { WorkerLink } from '../worker-link.js';

export type CommandOf<Kind extends PageCommand['kind']> = Extract<PageCommand, { kind: Kind }>;

/** What a command works with. */
export interface Context {
  witnesses: Witnesses;
  link: WorkerLink;
  watchers: Watchers;
  documentId: string;
  isCurrent(): boolean;
  wantsStream: boolean;
}
