import type { McpServer } from '@modelcontextprotocol/server';
import type { Client } from '../../index.js';
import { resendOrFind } from '../resend.js';
import type { Peer } from './peer.js';
import { plainResult, respond } from './results.js';
import * as schemas from './schemas.js';
import { TurnCalls } from './turn-calls.js';
import { turnResult } from './turn-result.js';

/** Clients run a read-only tool without asking, and none of these is one. */
const ADDS = { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: true };

/** A call's `allowSecrets` counts only with `maySendSecrets`, which the person gives who starts the server. */
export function registerTurnTools(
  server: McpServer,
  client: () => Promise<Client>,
  peer: Peer,
  maySendSecrets: boolean,
): void {
  const calls = new TurnCalls(client, peer);
  const givesTurn = { outputSchema: schemas.TurnOutput, annotations: ADDS };

  server.registerTool(
    'ask',
    {
      title: 'Ask ChatGPT',
      description:
        "Sends a prompt to ChatGPT in the user's browser, at most once per key, and waits for the answer as long as your client allows. " +
        'If its state is queued, sending or generating, call wait with the same key.',
      inputSchema: schemas.AskInput,
      ...givesTurn,
    },
    ({ timeoutSeconds, save, ...given }, context) =>
      peer.inPlace({ ...given, save }, context, ({ cwd, folders }, folder) => {
        const request = { ...given, cwd, folders, allowSecrets: maySendSecrets && given.allowSecrets };
        // With `save` the library would wait for the files, however long they take.
        const ask = (connected: Client) => connected.ask(request);
        return calls.start(request.key, ask, { timeoutSeconds, folder }, context);
      }),
  );

  server.registerTool(
    'wait',
    {
      title: "Wait for ChatGPT's answer",
      description:
        'Returns the turn of an earlier ask when it ends, or as it stands when the call must return. It never sends, and gives the ' +
        'same answer any number of times, a long one in pages. A key that no ask has used is barred from sending.',
      inputSchema: schemas.WaitInput,
      ...givesTurn,
    },
    ({ key, ...how }, context) => respond(() => calls.follow(Promise.resolve({ key }), how, context)),
  );

  server.registerTool(
    'resend',
    {
      title: 'Try a turn again',
      description:
        'For a turn without an answer. Queues a not_sent turn again. Sends a refused or lost prompt as a new turn, only if ' +
        'a fresh look shows that ChatGPT does not have it. Returns like ask. A repeat joins the first resend.',
      inputSchema: schemas.ResendInput,
      ...givesTurn,
    },
    ({ key, newKey, ...how }, context) =>
      respond(() => calls.start(newKey ?? key, (connected) => resendOrFind(connected, key, newKey), how, context)),
  );

  server.registerTool(
    'steer',
    {
      title: 'Add a message to a running turn',
      description:
        'Experimental. Adds a message to a turn that is generating, at most once per newKey, and returns like ask. ' +
        'Both keys then give the answer that follows. It is not_sent where ChatGPT takes no message while it works.',
      inputSchema: schemas.SteerInput,
      ...givesTurn,
    },
    ({ key, newKey, prompt, allowSecrets, files, cwd: given, ...how }, context) =>
      peer.inPlace({ files, cwd: given }, context, ({ cwd, folders }) => {
        const options = { key: newKey, files, cwd, folders, allowSecrets: maySendSecrets && allowSecrets };
        return calls.start(newKey, (connected) => connected.steer(key, prompt, options), how, context);
      }),
  );

  server.registerTool(
    'compact',
    {
      title: 'Carry a conversation over into a new chat',
      description:
        'For a long or full conversation. Has ChatGPT sum it up, starts a new chat from that, and returns its first turn like ask. ' +
        'Go on with ask and after set to this key.',
      inputSchema: schemas.CompactInput,
      ...givesTurn,
    },
    ({ conversation, ...given }, context) => respond(() => calls.compact(conversation, given, context)),
  );

  server.registerTool(
    'cancel',
    {
      title: 'Cancel a turn',
      description: 'Withdraws a prompt that is not yet sent. One that is sent goes on, unless stop is true.',
      inputSchema: schemas.CancelInput,
      ...givesTurn,
      annotations: { ...ADDS, destructiveHint: true },
    },
    ({ key, stop }) =>
      respond(async () => {
        const connected = await calls.clientFor(key);
        return turnResult(await (stop ? connected.stop(key) : connected.cancel(key)));
      }),
  );

  server.registerTool(
    'forget',
    {
      title: 'Erase turns',
      description:
        "Erases the prompts, answers and files of these keys, or of a conversation, from the user's disk, for good. " +
        'Use it only when the user asks. The keys stay used, and ChatGPT keeps its own copy.',
      inputSchema: schemas.ForgetInput,
      outputSchema: schemas.ForgetOutput,
      annotations: { ...ADDS, destructiveHint: true, openWorldHint: false },
    },
    (which) =>
      respond(async () => {
        const { turns } = await (await client()).forget(which);
        return plainResult({ forgotten: turns.map(({ key }) => key) });
      }),
  );

  server.registerTool(
    'files',
    {
      title: "Save an answer's images and files",
      description: 'Writes what ChatGPT made in a turn to a folder, and gives the paths. It overwrites nothing.',
      inputSchema: schemas.FilesInput,
      outputSchema: schemas.FilesOutput,
      annotations: ADDS,
    },
    (given, context) => peer.inPlace(given, context, (_, folder) => calls.files(given.key, folder)),
  );

  server.registerTool(
    'list',
    {
      title: 'List turns',
      description:
        'Lists or searches earlier asks, newest first and without answers. Use it to find a key or a conversation.',
      inputSchema: schemas.ListInput,
      outputSchema: schemas.ListOutput,
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    (filter) => respond(async () => plainResult(await (await client()).list({ limit: 20, ...filter }))),
  );
}
