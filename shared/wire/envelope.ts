import * as z from 'zod/mini';
import { text } from './fields.js';

const Id = z.union([z.string(), z.number()]);

export const Request = z.object({ id: Id, method: z.string(), params: z.optional(z.unknown()) });
export type Request = z.output<typeof Request>;

export const Reply = z.union([
  z.object({ id: Id, ok: z.literal(true), result: z.unknown() }),
  z.object({
    id: Id,
    ok: z.literal(false),
    error: z.object({ code: z.string(), message: z.string(), fix: text, retryable: z.boolean() }),
  }),
]);
export type Reply = z.output<typeof Reply>;

/** One piece of a reply that is too large for a native frame. The pieces of a `whole`, joined, are its JSON. */
export const Piece = z.object({ whole: z.number(), piece: z.string(), last: z.boolean() });
export type Piece = z.output<typeof Piece>;
