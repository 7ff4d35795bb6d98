import { statSync, writeFileSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import type { SessionConfigOption } from '@agentclientprotocol/sdk';
import * as z from 'zod/mini';
import type { Client, PickerChoices } from '../../index.js';
import { readJson } from '../../platform/files.js';
import { logFailure } from './errors.js';

const OPTIONS = {
  model: { name: 'Model', category: 'model' },
  effort: { name: 'Thinking effort', category: 'thought_level' },
};
export type OptionId = keyof typeof OPTIONS;
export const OPTION_IDS = Object.keys(OPTIONS) as OptionId[];

/** Leaves ChatGPT's picker as it is. */
export const DEFAULT_CHOICE = 'default';

/** A look costs a page load, and some clients start an agent for every prompt. */
const FRESH_MS = 60 * 60_000;
const FIRST_LOOK_MS = 10_000;

const Names = z.object({ model: z.array(z.string()), effort: z.array(z.string()) });

const enabled = (rows: PickerChoices['models']) => rows.filter(({ disabled }) => !disabled).map(({ name }) => name);

/** The models and efforts that ChatGPT's picker was seen to offer, kept in a file. Any other name may be chosen too. */
export class Choices {
  private names: Record<OptionId, string[]> = { model: [], effort: [] };
  private looking?: Promise<void>;

  constructor(
    private readonly client: Client,
    private readonly file: string,
    private readonly onChange: () => void,
  ) {}

  /** Some clients take only a model that a session began with, so the very first look is waited for. */
  async discover(): Promise<void> {
    const saved = Names.safeParse(readJson(this.file)).data;
    const savedAt = saved && statSync(this.file).mtimeMs;
    this.names = saved ?? this.names;
    if (savedAt && Date.now() - savedAt < FRESH_MS) return;
    this.looking ??= this.client
      .models()
      .then(({ models, efforts }) => this.learn({ model: enabled(models), effort: enabled(efforts) }))
      .catch(logFailure)
      .finally(() => {
        this.looking = undefined;
      });
    if (!savedAt) await Promise.race([this.looking, pause(FIRST_LOOK_MS, undefined, { ref: false })]);
  }

  /** The refusal of a model or an effort ends with the choices. */
  learnFromRefusal({ code, message }: { code: string; message: string }): void {
    const id = OPTION_IDS.find((each) => code === `${each}_unavailable`);
    const list = /The choices are: (.+)\.$/.exec(message)?.[1];
    if (id && list) this.learn({ ...this.names, [id]: list.split(', ') });
  }

  optionFor(id: OptionId, currentValue: string): SessionConfigOption {
    const options = [...new Set([DEFAULT_CHOICE, ...this.names[id], currentValue])].map((value) => ({
      value,
      name: value === DEFAULT_CHOICE ? 'As set in ChatGPT' : value,
    }));
    return { id, ...OPTIONS[id], type: 'select', currentValue, options };
  }

  private learn(names: Record<OptionId, string[]>): void {
    this.names = names;
    this.onChange();
    try {
      writeFileSync(this.file, JSON.stringify(names));
    } catch (error) {
      logFailure(error);
    }
  }
}
