import type { PickerChoices } from '../../../shared/wire/page-reports.js';

export type Choice = PickerChoices['models'][number];
/** What one look into the open picker came to. */
export interface Picked {
  outcome: 'kept' | 'changed' | 'unavailable';
  /** The names of those that can be chosen. */
  choices: string[];
  /** Submenus that may hold more. */
  unopened?: string[];
}
