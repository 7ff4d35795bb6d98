import * as z from 'zod/mini';

/** The broker's answers to a content script. They stand apart, so that pages load no other schema of that wire. */
export const Permit = z.object({ nonce: z.string() });
export const FileChunk = z.object({ base64: z.string() });
export const Receipt = z.object({
  /** The broker wants no more sightings of this message. */
  isSettled: z.boolean(),
  /** A patch did not fit, so the next must start from zero. */
  needsWholeText: z.boolean(),
});
export type Receipt = z.output<typeof Receipt>;
