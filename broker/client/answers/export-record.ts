import type { Artifact } from '../../../shared/wire/answer.js';
import type { Transcript } from '../../../shared/wire/page-reports.js';
import type { Turn } from '../../../shared/wire/turn.js';

export interface ExportedTurn
  extends Pick<Turn, 'key' | 'state' | 'createdAt' | 'conversationUrl' | 'pruned' | 'partial'> {
  prompt?: string;
  /** The names of the uploads. */
  files?: string[];
  answer?: string;
  model?: string;
  lossy?: string;
  sources?: { url: string; title?: string }[];
  artifacts?: Artifact[];
  error?: string;
}

export type ExportRecord =
  { turn: ExportedTurn; conversation?: undefined } | { turn?: undefined; conversation: Transcript };
