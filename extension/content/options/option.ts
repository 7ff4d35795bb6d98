import type { ComposerOptions } from '../../../shared/wire/composer-options.js';
import type { Draft } from '../../../shared/wire/provider/command-parts.js';
import type { Page } from '../page/page.js';

export interface Setting {
  page: Page;
  wanted: ComposerOptions & Pick<Draft, 'swaps'>;
  isNewChat: boolean;
}

/** One thing that can be set in the composer. Both steps throw a `Refused`. */
export interface Option {
  /** Before the permit. It does nothing if the page already agrees. */
  set(setting: Setting): Promise<void>;
  /** Once every option is set. Gives the synchronous check for the moment of the click. */
  readBack(setting: Setting): () => void;
}
