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
        if (check?.status === 'ok') this.learn(check.detail.replace(' (chosen)', ''));
      })
      .catch(logFailure)
      .finally(() => {
        this.isLooking = false;
      });
  }

  /** The refusal of a model ends with the choices. */
  learnFromRefusal(message: string): void {
    const list = /The choices are: (.+)\.$/.exec(message)?.[1];
    if (list) this.learn(list);
  }

  optionFor(currentValue: string): SessionConfigOption {
    const options = [...new Set([DEFAULT_MODEL, ...this.names, currentValue])].map((value) => ({
      value,
      name: value === DEFAULT_MODEL ? 'As set in ChatGPT' : value,
    }));
    return { id: MODEL_OPTION, name: 'Model', category: 'model', type: 'select', currentValue, options };
  }

  private learn(list: string): void {
    this.names = list.split(', ');
    this.onChange();
  }
}
