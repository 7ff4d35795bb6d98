import * as z from 'zod/mini';
import { millisecondsIn } from './duration.js';
import { optionalName } from './wire/fields.js';

const MINUTE = 60_000;
const atLeast = (least: number, usual: number) => z._default(z.int().check(z.gte(least), z.lte(2 ** 31 - 1)), usual);
const section = <Shape extends z.core.$ZodShape>(shape: Shape) => {
  const schema = z.strictObject(shape);
  return z.prefault(schema, {} as z.input<typeof schema>);
};

const Budget = z.strictObject({
  model: optionalName,
  effort: optionalName,
  tool: z.optional(z.enum(['search', 'research', 'image'])),
  turns: z.int().check(z.gte(0)),
  per: z
    .string()
    .check(z.refine((typed) => Boolean(millisecondsIn(typed)), 'must be a duration with its unit, such as 3h or 7d')),
});

export const Config = z.strictObject({
  pacing: section({
    minGapMs: atLeast(0, 3000),
    maxGenerating: atLeast(1, 3),
    loadGapMs: z.optional(z.int().check(z.gte(0), z.lte(2 ** 31 - 1))),
  }),
  /** At most so many presses of Send in any such time, for the turns that have all that a budget names. */
  budgets: z._default(z.array(Budget), []),
  streamWitness: z._default(z.boolean(), true),
  /** Hold off the machine's idle sleep while turns can progress. */
  keepAwake: z._default(z.boolean(), true),
  /** CSS by selector name, such as `shell.send`. */
  selectors: z._default(z.record(z.string(), z.string().check(z.minLength(1))), {}),
  tabs: section({
    max: atLeast(1, 12),
    idleMs: atLeast(1, 10 * MINUTE),
    prewarm: z._default(z.boolean(), true),
    draw: z._default(z.enum(['debugger', 'script']), 'debugger'),
  }),
  /** For a request that names none. They are no part of its digest. */
  defaults: section({ model: optionalName, effort: optionalName, project: optionalName, account: optionalName }),
  timing: section({
    /** How long a page may take to load. */
    loadMs: atLeast(1, 20_000),
    /** How long after a press a turn with no trace of delivery becomes `unknown`. */
    confirmMs: atLeast(1, 20_000),
    /** How long a live turn may be silent before it is reread. */
    silenceMs: atLeast(1, 2 * MINUTE),
    /** The first pause before a page is loaded again. Later pauses grow from it. */
    retryMs: atLeast(1, 2000),
    /** How long an account is blocked after a rate limit. */
    rateLimitMs: atLeast(1, 15 * MINUTE),
    /** How long after its load, or its last answer, a tab is trusted to show the whole conversation. */
    freshMs: atLeast(0, 3000),
    /** The pause between loads while research runs. */
    researchMs: atLeast(1, MINUTE),
  }),
  /** Days for which a settled turn keeps its prompt, files and answer. Without it, they are kept. */
  keepTextDays: z.optional(z.number().check(z.gte(0))),
});
export type Config = z.output<typeof Config>;
