import type { TurnReport } from '../../../shared/wire/methods.js';
import { givenContentOf } from '../../client/fit.js';
import { buildRequest } from '../../client/request.js';
import { printOfGiven } from '../../given-print.js';
import type { PromptContent } from './content.js';

/**
 * Whether a stored request has this text and these files. Its options are not compared, since the broker fills in
 * defaults and what a conversation has had. Nothing is sent, so secrets need not be refused.
 */
export async function hasSameContent(
  stored: NonNullable<TurnReport['request']>,
  content: PromptContent,
): Promise<boolean> {
  const given = await givenContentOf(await buildRequest({ ...content, allowSecrets: true }));
  return printOfGiven(given) === (stored.givenPrint ?? printOfGiven(stored));
}
