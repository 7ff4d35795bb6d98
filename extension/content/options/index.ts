import { effort } from './effort.js';
import { mode } from './mode.js';
import { model } from './model.js';
import type { Setting } from './option.js';
import { temporary } from './temporary.js';

/** In the order of setting: the mode decides which models there are, and the model which efforts. */
const OPTIONS = [temporary, mode, model, effort];

/** Gives the check for the click. */
export async function setOptions(setting: Setting): Promise<() => void> {
  for (const option of OPTIONS) await option.set(setting);
  const checks = OPTIONS.map((option) => option.readBack(setting));
  return () => checks.forEach((check) => void check());
}
