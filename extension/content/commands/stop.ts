import type { Command, ResultOf } from '../../../shared/wire/commands.js';
import type { Context } from './context.js';

const APPEAR_MS = 3000;

/** Only the turn that was named is stopped, never one that has taken its place. */
export async function stop({ witnesses, watchers }: Context, { watch }: Command<'stop'>): Promise<ResultOf<'stop'>> {
  const button = () => {
    const [ours, last] = [watchers.locate(watch)?.exchange, witnesses.exchanges().at(-1)];
    return ours && last && ours.id === last.id && witnesses.isGenerating(last)
      ? witnesses.page.stopButton()
      : undefined;
  };
  await witnesses.until(() => button() || !witnesses.isGenerating(), APPEAR_MS);
  const found = button();
  found?.click();
  return { kind: 'stop_pressed', pressed: found !== undefined };
}
