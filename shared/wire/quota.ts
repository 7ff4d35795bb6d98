import * as z from 'zod/mini';

const name = z.string().check(z.maxLength(100));
/** ISO 8601. Absent if ChatGPT gave no time that can be read. */
const resetsAt = z.optional(z.string().check(z.maxLength(40)));

/** What ChatGPT has told its own page about the account's limits. */
export const Quota = z.object({
  /** When the page was told, in milliseconds since 1970. */
  at: z.number(),
  /** By ChatGPT's own names, such as `reason`, `deep_research` and `image_gen`. */
  features: z.array(z.object({ name, remaining: z.number(), resetsAt })).check(z.maxLength(50)),
  /** A model is listed only once it is used up. */
  usedUpModels: z.array(z.object({ name, resetsAt })).check(z.maxLength(50)),
  /** The model that the account gets when none is chosen and nothing is used up. */
  usualModel: z.optional(name),
});
export type Quota = z.output<typeof Quota>;
