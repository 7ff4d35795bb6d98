import * as z from 'zod/mini';
import { MAX_KEY_LENGTH } from '../limits.js';

export const text = z.optional(z.string());
export const flag = z.optional(z.boolean());

/** Names are stored and printed as they are, so they hold no control characters or broken surrogates. */
export const Name = z
  .string()
  .check(
    z.minLength(1),
    z.maxLength(MAX_KEY_LENGTH),
    z.regex(/^[^\p{Cc}\p{Cs}]*$/u, 'must hold no control characters'),
  );
export const optionalName = z.optional(Name);
