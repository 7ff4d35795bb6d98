import * as z from 'zod/mini';

export const Identity = z.union([
  z.object({ namespace: z.literal('chatgpt.conversation'), conversationId: z.string(), canonicalUrl: z.string() }),
  z.object({ namespace: z.literal('chatgpt.bootstrap'), bootstrapKey: z.string(), projectUrl: z.string() }),
]);
export type Identity = z.output<typeof Identity>;
