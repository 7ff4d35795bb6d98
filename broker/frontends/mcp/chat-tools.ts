import type { McpServer } from '@modelcontextprotocol/server';
import { TabtetherError } from '../../../shared/errors.js';
import type { Client, Transcript } from '../../index.js';
import type { Peer } from './peer.js';
import { plainResult, respond } from './results.js';
import * as schemas from './schemas.js';
import { transcriptResult } from './transcript-result.js';

const LOOKS = { readOnlyHint: true, openWorldHint: true };

export function registerChatTools(server: McpServer, client: () => Promise<Client>, peer: Peer): void {
  // Later pages come from the reading that gave the first: they must fit together, and each reading can cost a load.
  let lastRead: { what: string; transcript: Transcript } | undefined;

  server.registerTool(
    'read',
    {
      title: 'Read a ChatGPT conversation',
      description:
        "Returns a conversation's messages as Markdown, a long one in pages. complete is true only if all are in this result.",
      inputSchema: schemas.ReadInput,
      outputSchema: schemas.ReadOutput,
      annotations: LOOKS,
    },
    ({ conversation, account, ...how }, context) =>
      respond(async () => {
        const what = JSON.stringify([conversation, account]);
        const known = (how.page ?? 1) > 1 && lastRead?.what === what ? lastRead.transcript : undefined;
        const transcript = known ?? (await (await client()).read(conversation, { account }));
        lastRead = { what, transcript };
        return transcriptResult(transcript, { ...how, asText: how.asText ?? peer.readsOnlyText(context) });
      }),
  );

  server.registerTool(
    'chats',
    {
      title: "List the account's conversations",
      description: "Lists the conversations in ChatGPT's sidebar, newest first, whoever started them.",
      inputSchema: schemas.ChatsInput,
      outputSchema: schemas.ChatsOutput,
      annotations: LOOKS,
    },
    (filter) => respond(async () => plainResult(await (await client()).chats({ limit: 20, ...filter }))),
  );

  server.registerTool(
    'update_chat',
    {
      title: 'Rename or archive a conversation',
      description: 'Gives a conversation a title, archives it, or both, and returns it as ChatGPT then shows it.',
      inputSchema: schemas.UpdateChatInput,
      outputSchema: schemas.ChatOutput,
      annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: true },
    },
    ({ conversation, title, archive, account }) =>
      respond(async () => {
        const connected = await client();
        const renamed = title === undefined ? undefined : await connected.rename(conversation, title, { account });
        const chat = archive ? await connected.archive(conversation, { account }) : renamed;
        if (chat) return plainResult(chat);
        throw new TabtetherError('invalid_request', 'Nothing was asked for.', {
          fix: 'Give a title, or archive true.',
        });
      }),
  );

  server.registerTool(
    'usage',
    {
      title: "See what is left of ChatGPT's limits",
      description:
        "Gives what ChatGPT last said is left and when it resets, what tabtether has sent, and the user's budgets.",
      inputSchema: schemas.UsageInput,
      outputSchema: schemas.UsageOutput,
      annotations: { ...LOOKS, openWorldHint: false },
    },
    (filter) => respond(async () => plainResult(await (await client()).usage(filter))),
  );

  server.registerTool(
    'models',
    {
      title: "List ChatGPT's models",
      description:
        'Lists the models, thinking efforts, tools and apps that ChatGPT offers, by the names that ask takes.',
      inputSchema: schemas.ModelsInput,
      outputSchema: schemas.ModelsOutput,
      annotations: LOOKS,
    },
    (caller) => respond(async () => plainResult(await (await client()).models(caller))),
  );
}
