import { choice } from './choice.js';
import { mode } from './mode.js';
import type { Setting } from './option.js';
import { temporary } from './temporary.js';

/** In the order of setting: the mode decides which models there are. */
const OPTIONS = [temporary, mode, choice];

/** Gives the check for the click. */
export async function setOptions(setting: Setting): Promise<() => void> {
  for (const option of OPTIONS) await option.set(setting);
  const checks = OPTIONS.map((option) => option.readBack(setting));
  return () => checks.forEach((check) => void check());
}
