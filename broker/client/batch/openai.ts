// A line of OpenAI's Batch format, as the cells of a row.

import * as z from 'zod/mini';
import { TabtetherError } from '../../../shared/errors.js';

const Content = z.union([z.string(), z.array(z.object({ type: z.string(), text: z.optional(z.string()) }))]);
const Messages = z.array(z.object({ role: z.string(), content: Content }));
const Body = z.object({
  instructions: z.optional(z.string()),
  messages: z.optional(Messages),
  input: z.optional(z.union([z.string(), Messages])),
  prompt: z.optional(z.string()),
});

export const isOpenAiRequest = (value: object): value is { custom_id: unknown; body: unknown; url?: unknown } =>
  'custom_id' in value && 'body' in value;

/** The body's other settings become columns that are not used, and so are named in a note. */
export function cellsOfOpenAiRequest(
  place: string,
  request: { custom_id: unknown; body: unknown; url?: unknown },
): [string, unknown][] {
  const refuse = (why: string): never => {
    throw new TabtetherError('batch_invalid', `${place}: ${why}`);
  };
  if (/embeddings|moderations|images/.test(String(request.url)))
    refuse(`ChatGPT cannot answer a request to ${request.url}.`);
  const { instructions, messages, input, prompt } =
    Body.safeParse(request.body).data ?? refuse('Its body has no messages of text.');
  const given = messages ?? input ?? prompt ?? [];
  const said = typeof given === 'string' ? [{ role: 'user', content: given }] : given;
  const hasReplies = said.some(({ role }) => role === 'assistant');
  const texts = said.map(({ role, content }) => {
    const parts = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
    const text = parts.map(({ type, text }) => text ?? refuse(`Its ${type} part cannot be sent. Use a file column.`));
    return `${hasReplies ? `${role}: ` : ''}${text.join('\n\n')}`;
  });
  const settings = Object.entries(request.body as object).filter(([name]) => !(name in Body.shape));
  return [
    ['id', request.custom_id],
    ['prompt', [instructions ?? [], texts].flat().join('\n\n')],
    ...settings.map(([name, value]): [string, unknown] => [`body.${name}`, value]),
  ];
}
