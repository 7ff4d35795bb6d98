// The supervisors of a chaos run, and the site's side of their turns.
import { setTimeout as pause } from 'node:timers/promises';
import { defaultAnswer } from '../../simulator/index.js';
import { promptIn } from './judge.js';
import { collectArtifacts, outputFor } from './outputs.js';
import { randomFor } from './random.js';

const LONGEST_ANSWER_MS = 400;
const TURN_LIMIT_MS = 120_000;
const MAX_RESEND_TRIES = 12;
const RESEND_PAUSE_MS = 500;

/** In two parts with a pause between, so that kills fall mid-answer. */
export function answerSlowly(site, options) {
  site.respondWith(({ text }, turn) => {
    const prompt = promptIn(text);
    const output = outputFor(options, prompt);
    if (!output) turn.write(defaultAnswer(text));
    const finish = output?.start(turn, prompt) ?? (() => turn.finish(', and its end.'));
    setTimeout(finish, randomFor(options.seed, prompt).below(LONGEST_ANSWER_MS));
  });
}

/** A careful caller: it resends what the broker calls resendable, and takes no for an answer. */
async function awaitWithResends(client, call, first) {
  let turn = first;
  const noteRefusal = ({ message }) => void call.resendRefusals.push(message);
  for (let tries = 0; turn.state !== 'done' && turn.state !== 'not_sent' && tries < MAX_RESEND_TRIES; tries++) {
    // It has outlasted its limit already, and is judged as stuck.
    if (turn.state === 'queued') return;
    const again = turn.resendable || turn.resentAs ? await client.resend(turn.key).catch(noteRefusal) : undefined;
    if (!again) await pause(RESEND_PAUSE_MS);
    turn = await client.wait(again?.key ?? turn.key, { timeoutMs: TURN_LIMIT_MS });
    call.replies.push(turn);
  }
}

/** Some turns use a feature beside the plain send. */
function featuresOf(random, conversation, number, output) {
  const features = [
    { tool: 'search' },
    { effort: 'High' },
    { title: `Chat ${number}` },
    !conversation && { temporary: true },
  ];
  return {
    resendRefused: random.percent(50),
    ...(output ? { tool: output.tool } : random.percent(12) && random.pick(features)),
  };
}

const uploadFor = (number) => ({
  name: `file-${number}.pdf`,
  mimeType: 'application/pdf',
  base64: btoa(`File ${number}`),
});

/** Takes turn numbers until none is left, and notes each request with every reply that it got. */
export async function supervise(client, options, nextNumber, calls) {
  const { seed, hasFiles } = options;
  let conversation;
  for (let number = await nextNumber(); number !== undefined; number = await nextNumber()) {
    const random = randomFor(seed, `turn ${number}`);
    if (random.percent(20)) conversation = undefined;
    // Without its marker, a new chat that loses its tab is not promised to be found.
    const marker = !(random.percent(15) && conversation);
    const prompt = `Question ${number}`;
    const output = outputFor(options, prompt);
    const request = {
      key: `turn-${number}`,
      prompt,
      conversation,
      marker,
      ...featuresOf(random, conversation, number, output),
      ...(hasFiles && random.percent(50) && { uploads: [uploadFor(number)] }),
    };
    const call = { request, output, replies: [], resendRefusals: [], isDoubled: random.percent(30) };
    calls.push(call);
    const askAndWait = async (delayMs) => {
      await pause(delayMs);
      await client.ask(request);
      call.replies.push(await client.wait(request.key, { timeoutMs: TURN_LIMIT_MS }));
    };
    await Promise.all([askAndWait(0), call.isDoubled && askAndWait(random.below(LONGEST_ANSWER_MS))]);
    await awaitWithResends(client, call, call.replies.at(-1));
    const { state, conversationUrl } = call.replies.at(-1);
    if (output?.bytesOf && state === 'done') call.artifacts = await collectArtifacts(client, call.replies.at(-1));
    conversation = conversationUrl ?? conversation;
  }
}
