// The supervisors of a chaos run, and the site's side of their turns.
import { setTimeout as pause } from 'node:timers/promises';
import { defaultAnswer } from '../../simulator/index.js';
import { withoutMarker } from '../support/rig.js';
import { randomFor } from './random.js';

const LONGEST_ANSWER_MS = 400;
const TURN_LIMIT_MS = 120_000;

/** In two parts with a pause between, so that kills fall mid-answer. */
export function answerSlowly(site, seed) {
  site.respondWith(({ text }, turn) => {
    turn.write(defaultAnswer(text));
    setTimeout(() => turn.finish(', and its end.'), randomFor(seed, withoutMarker(text)).below(LONGEST_ANSWER_MS));
  });
}

/** Takes turn numbers until none is left, and notes each request with every reply that it got. */
export async function supervise(client, seed, nextNumber, calls) {
  let conversation;
  for (let number = await nextNumber(); number !== undefined; number = await nextNumber()) {
    const random = randomFor(seed, `turn ${number}`);
    if (random.percent(20)) conversation = undefined;
    // Without its marker, a new chat that loses its tab is not promised to be found.
    const marker = !(random.percent(15) && conversation);
    const request = { key: `turn-${number}`, prompt: `Question ${number}`, conversation, marker };
    const call = { request, replies: [] };
    calls.push(call);
    const askAndWait = async (delayMs) => {
      await pause(delayMs);
      await client.ask(request);
      call.replies.push(await client.wait(request.key, { timeoutMs: TURN_LIMIT_MS }));
    };
    await Promise.all([askAndWait(0), random.percent(30) && askAndWait(random.below(LONGEST_ANSWER_MS))]);
    conversation = call.replies.at(-1).conversationUrl ?? conversation;
  }
}
