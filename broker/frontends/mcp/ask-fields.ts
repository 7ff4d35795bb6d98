// The fields that the table of ask's options gives the MCP tool.
import * as z from 'zod';
import { type ASK_OPTIONS, OPTION_ROWS, type OptionName } from '../../../shared/wire/ask-options.js';
import type { ValueKind } from '../../../shared/wire/option-row.js';
import type { AskOptions } from '../../index.js';

/** Plainer than the socket's schemas, since every client must be able to read them. The library checks the rest. */
const SCHEMAS: Record<ValueKind, z.ZodType> = {
  name: z.string(),
  text: z.string(),
  keyword: z.string(),
  switch: z.boolean(),
  integer: z.int(),
  duration: z.int(),
  patterns: z.array(z.string()),
};

type Fields = {
  [Name in OptionName as (typeof ASK_OPTIONS)[Name] extends { mcp: string } ? Name : never]: z.ZodOptional<
    z.ZodType<AskOptions[Name]>
  >;
};

export const ASK_FIELDS = Object.fromEntries(
  OPTION_ROWS.flatMap(([name, { value, mcp }]) => {
    const schema = typeof value === 'string' ? SCHEMAS[value] : z.enum(value);
    return mcp ? [[name, schema.optional().describe(mcp)]] : [];
  }),
) as Fields;
