import type { Watchers } from '../conversation/watchers.js';
import type { Witnesses } from '../conversation/witnesses.js';
import type { Frames } from '../frames.js';
import type { WorkerLink } from '../worker-link.js';

/** What a command works with. */
export interface Context {
  witnesses: Witnesses;
  link: WorkerLink;
  watchers: Watchers;
  frames: Frames;
  documentId: string;
  isCurrent(): boolean;
  wantsStream: boolean;
}
