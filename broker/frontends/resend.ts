import { hasCode } from '../../shared/errors.js';
import { isUnderWay, type Turn } from '../../shared/wire/turn.js';
import type { Client } from '../client/client.js';

/** Resends a turn. If the look that comes first finds its prompt or its answer, that turn is what the person wanted. */
export async function resendOrFind(client: Client, key: string, newKey: string | undefined): Promise<Turn> {
  const { turn: before } = await client.show(key);
  try {
    return await client.resend(key, { key: newKey });
  } catch (error) {
    if (!hasCode(error, 'not_resendable')) throw error;
    const hasAnswerComing = ({ state }: Turn): boolean => state === 'done' || isUnderWay(state);
    const { turn } = await client.show(key);
    if (hasAnswerComing(before) || !hasAnswerComing(turn)) throw error;
    return { ...turn, replayed: true };
  }
}
