import type * as z from 'zod/mini';
import { type ErrorCode, TabtetherError } from './errors.js';

function explain(issue: z.core.$ZodIssue): string {
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${issue.expected === 'int' ? 'a whole number' : `of type ${issue.expected}`}`;
    case 'invalid_value':
      return `must be one of ${issue.values.join(', ')}`;
    case 'unrecognized_keys':
      return `has the unknown field ${issue.keys.join(', ')}`;
    case 'too_big':
      return `must be at most ${issue.maximum}${issue.origin === 'number' ? '' : ' long'}`;
    case 'too_small':
      return `must be at least ${issue.minimum}${issue.origin === 'number' ? '' : ' long'}`;
    default:
      return issue.message === 'Invalid input' ? 'is not in an accepted form' : issue.message;
  }
}

/** Parses, or throws an error that names the field. It never quotes the value, which may be a prompt. */
export function parse<Schema extends z.ZodMiniType>(
  schema: Schema,
  value: unknown,
  subject: string,
  code: ErrorCode = 'invalid_request',
): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.slice(0, 3).map((issue) => `${issue.path.join('.') || 'it'} ${explain(issue)}`);
  throw new TabtetherError(code, `In ${subject}, ${faults.join('; ')}.`);
}
