import * as z from 'zod/mini';
import { flag, text } from './fields.js';

export const Chat = z.object({ conversationId: z.string(), title: z.string(), updatedAt: text });
export type Chat = z.output<typeof Chat>;

/** A list has every chat that was updated after this time: 0 if it is whole, and absent if that is not known. */
export const CompleteSince = z.optional(z.number());

/** A conversation as a fresh load shows it. `archived` is absent where the page cannot tell. */
export const ChatState = z.object({ conversationId: z.string(), title: z.string(), archived: flag });
export type ChatState = z.output<typeof ChatState>;
