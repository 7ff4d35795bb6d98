import * as z from 'zod';

/** It becomes part of a key and a folder's name. */
const Name = z.string().regex(/^[\w-]+$/, 'must be letters, digits, - and _');

const Job = z.strictObject({
  name: Name,
  goal: z.string().min(1),
  /** The URL of the ChatGPT project in which the conversation starts. */
  project: z.string().optional(),
  model: z.string().optional(),
  effort: z.string().optional(),
  maxTurns: z.int().min(1).default(10),
});
export type Job = z.output<typeof Job>;

const Plan = z.strictObject({
  name: Name,
  jobs: z.array(Job).refine((jobs) => new Set(jobs.map(({ name }) => name)).size === jobs.length, 'names must differ'),
});

export function parsePlan(bytes: Uint8Array): z.output<typeof Plan> {
  const parsed = Plan.safeParse(JSON.parse(new TextDecoder().decode(bytes)));
  if (!parsed.success) throw new Error(`The plan is wrong:\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}
