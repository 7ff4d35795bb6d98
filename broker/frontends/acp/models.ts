import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import type { SessionConfigOption } from '@agentclientprotocol/sdk';
import type { Client } from '../../index.js';
import { logFailure } from './errors.js';

export const MODEL_OPTION = 'model';
/** Leaves ChatGPT's picker as it is. */
export const DEFAULT_MODEL = 'default';

/** A look costs a page load, and some clients start an agent for every prompt. */
const FRESH_MS = 60 * 60_000;
const FIRST_LOOK_MS = 10_000;

/** The models that ChatGPT's picker was seen to offer, kept in a file. Any other name may be chosen too. */
export class ModelChoices {
  private names: string[] = [];
  private looking?: Promise<void>;

  constructor(
    private readonly client: Client,
    private readonly file: string,
    private readonly onChange: () => void,
  ) {}

  /** Some clients take only a model that a session began with, so the very first look is waited for. */
  async discover(): Promise<void> {
    const savedAt = statSync(this.file, { throwIfNoEntry: false })?.mtimeMs;
    if (savedAt) this.names = readFileSync(this.file, 'utf8').match(/.+/g) ?? [];
    if (savedAt && Date.now() - savedAt < FRESH_MS) return;
    this.looking ??= this.look()
      .catch(logFailure)
      .finally(() => {
        this.looking = undefined;
      });
    if (!savedAt) await Promise.race([this.looking, pause(FIRST_LOOK_MS, undefined, { ref: false })]);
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

  private async look(): Promise<void> {
    const check = (await this.client.diagnose()).checks.find(({ name }) => name === 'models');
    // A page that is signed out has no such check, and is worth another look.
    if (check) this.learn(check.status === 'ok' ? check.detail.replace(' (chosen)', '') : '');
  }

  private learn(list: string): void {
    this.names = list ? list.split(', ') : [];
    this.onChange();
    try {
      writeFileSync(this.file, this.names.map((name) => `${name}\n`).join(''));
    } catch (error) {
      logFailure(error);
    }
  }
}
