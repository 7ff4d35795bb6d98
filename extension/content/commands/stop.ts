import type { Command, ResultOf } from '../../../shared/wire/provider/commands.js';
import type { Context } from './context.js';
import { lastOfTurn } from './steer.js';

const APPEAR_MS = 3000;

/** Only the turn that was named is stopped, never one that has taken its place. */
export async function stop(context: Context, { watch }: Command<'stop'>): Promise<ResultOf<'stop'>> {
  const { witnesses } = context;
  const button = () => {
    const last = lastOfTurn(context, watch);
    return last && witnesses.isGenerating(last) ? witnesses.page.stopButton() : undefined;
  };
  await witnesses.until(() => button() || !witnesses.isGenerating(), APPEAR_MS);
  const found = button();
  found?.click();
  return { kind: 'stop_pressed', pressed: found !== undefined };
}
