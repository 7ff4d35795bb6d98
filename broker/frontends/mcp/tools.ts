import type { CallToolResult, McpServer } from '@modelcontextprotocol/server';
import { toErrorInfo } from '../../../shared/errors.js';
import { isUnderWay } from '../../../shared/wire/turn.js';
import type { Client, Turn } from '../../index.js';
import { nextStep } from './next-step.js';
import { waitWithProgress } from './progress.js';
import * as schemas from './schemas.js';

const NEXT_AFTER_ERROR: Record<string, string> = {
  key_conflict: 'For the answer to the earlier request, call wait with this key. For a new message, use a new key.',
  outcome_unknown: 'Repeat the call with the same key.',
};

async function respond(work: () => Promise<Record<string, unknown>>): Promise<CallToolResult> {
  const asText = (value: unknown) => [{ type: 'text' as const, text: JSON.stringify(value) }];
  try {
    const structuredContent = await work();
    return { structuredContent, content: asText(structuredContent) };
  } catch (thrown) {
    const error = toErrorInfo(thrown);
    return { isError: true, content: asText({ error, next: NEXT_AFTER_ERROR[error.code] ?? error.fix }) };
  }
}

function forAgent(turn: Turn): Record<string, unknown> {
  // Half an answer, repeated by every wait, would fill the agent's context and pass for the answer.
  return { ...turn, partial: isUnderWay(turn.state) ? undefined : turn.partial, next: nextStep(turn) };
}

function deadlineIn(seconds = schemas.LONGEST_WAIT_SECONDS): number {
  return Date.now() + Math.min(seconds, schemas.LONGEST_WAIT_SECONDS) * 1000;
}

export function registerTools(server: McpServer, client: () => Promise<Client>): void {
  // A wait that overtook its own ask would find no such key, and that bars the key from sending.
  const journaling = new Map<string, Promise<unknown>>();

  server.registerTool(
    'ask',
    {
      title: 'Ask ChatGPT',
      description:
        "Sends a prompt to ChatGPT in the user's browser, at most once per key, and returns the turn within 45 s. " +
        'If its state is queued, sending or generating, call wait with the same key.',
      inputSchema: schemas.AskInput,
      outputSchema: schemas.TurnOutput,
      annotations: { destructiveHint: false, idempotentHint: true, openWorldHint: true },
    },
    ({ timeoutSeconds, ...request }, context) =>
      respond(async () => {
        const deadline = deadlineIn(timeoutSeconds);
        const asked = client().then((connected) => connected.ask(request));
        journaling.set(request.key, asked);
        const { replayed } = await asked.finally(() => journaling.delete(request.key));
        return forAgent({ ...(await waitWithProgress(await client(), request.key, deadline, context)), replayed });
      }),
  );

  server.registerTool(
    'wait',
    {
      title: "Wait for ChatGPT's answer",
      description:
        'Returns the turn of an earlier ask when it ends, or as it stands within 45 s. It never sends, ' +
        'and gives the same answer any number of times.',
      inputSchema: schemas.WaitInput,
      outputSchema: schemas.TurnOutput,
      annotations: { readOnlyHint: true },
    },
    ({ key, timeoutSeconds }, context) =>
      respond(async () => {
        const deadline = deadlineIn(timeoutSeconds);
        await Promise.allSettled([journaling.get(key)]);
        return forAgent(await waitWithProgress(await client(), key, deadline, context));
      }),
  );

  server.registerTool(
    'read',
    {
      title: 'Read a ChatGPT conversation',
      description: "Returns a conversation's messages as Markdown. complete is true only if the first is among them.",
      inputSchema: schemas.ReadInput,
      outputSchema: schemas.ReadOutput,
      annotations: { readOnlyHint: true, openWorldHint: true },
    },
    ({ conversation, last, account }) =>
      respond(async () => {
        const transcript = await (await client()).read(conversation, { account });
        const messages = last ? transcript.messages.slice(-last) : transcript.messages;
        const complete = transcript.complete && messages.length === transcript.messages.length;
        return { ...transcript, messages, complete };
      }),
  );

  server.registerTool(
    'list',
    {
      title: 'List turns',
      description: 'Lists earlier asks, newest first and without answers. Use it to find a key or a conversation.',
      inputSchema: schemas.ListInput,
      outputSchema: schemas.ListOutput,
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    (filter) => respond(async () => (await client()).list({ limit: 20, ...filter })),
  );

  server.registerTool(
    'cancel',
    {
      title: 'Cancel a turn',
      description: 'Withdraws a prompt that is not yet sent. One that is sent goes on, unless stop is true.',
      inputSchema: schemas.CancelInput,
      outputSchema: schemas.TurnOutput,
      annotations: { idempotentHint: true },
    },
    ({ key, stop }) =>
      respond(async () => {
        await Promise.allSettled([journaling.get(key)]);
        const connected = await client();
        return forAgent(await (stop ? connected.stop(key) : connected.cancel(key)));
      }),
  );
}
