import type { SessionConfigOption } from '@agentclientprotocol/sdk';
import type { Client } from '../../index.js';
import { logFailure } from './errors.js';

export const MODEL_OPTION = 'model';
/** Leaves ChatGPT's picker as it is. */
export const DEFAULT_MODEL = 'default';

/** The models that ChatGPT's picker was seen to offer. They are suggestions: any name may be chosen. */
export class ModelChoices {
  private names: string[] = [];
  private isLooking = false;

  constructor(
    private readonly client: Client,
    private readonly onChange: () => void,
  ) {}

  /** Asks the browser in the background, because it may be slow or closed. */
  discover(): void {
    if (this.isLooking || this.names.length > 0) return;
    this.isLooking = true;
    this.client
      .diagnose()
      .then(({ checks }) => {
        const check = checks.find(({ name }) => name === 'models');
        if (check?.status === 'ok') this.learnFrom(check.detail);
      })
      .catch(logFailure)
      .finally(() => {
        this.isLooking = false;
      });
  }

  /** Takes the list that ends a sentence, after its colon. */
  learnFrom(sentence: string): void {
    const list = /: ([^:]+?)\.?$/.exec(sentence)?.[1];
    if (!list) return;
    this.names = list.split(', ');
    this.onChange();
  }

  optionFor(currentValue: string): SessionConfigOption {
    const options = [...new Set([DEFAULT_MODEL, ...this.names, currentValue])].map((value) => ({
      value,
      name: value === DEFAULT_MODEL ? 'As set in ChatGPT' : value,
    }));
    return { id: MODEL_OPTION, name: 'Model', category: 'model', type: 'select', currentValue, options };
  }
}
