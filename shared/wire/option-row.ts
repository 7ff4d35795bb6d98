import * as z from 'zod/mini';
import { flag, optionalName, text } from './fields.js';

const SCHEMAS = {
  name: optionalName,
  text,
  /** Text whose letter case does not matter. */
  keyword: text,
  switch: flag,
  integer: z.optional(z.int()),
  /** Milliseconds in a program. A person types it with its unit. */
  duration: z.optional(z.int().check(z.gte(1))),
  patterns: z.optional(z.array(z.string())),
};

export type ValueKind = keyof typeof SCHEMAS;

export type HelpGroup = 'What to send' | 'Where' | 'When' | 'Afterwards' | 'Waiting';

/** One option of `ask`. Its name in the table is its name in the library, on the socket and in MCP. */
export interface OptionRow {
  /** The kind of its value, or the list of its choices. */
  value: ValueKind | readonly string[];
  /**
   * Which code acts on it:
   * - `client`: the caller's process. It never reaches the socket.
   * - `intake`: the broker, once, as it accepts the request.
   * - `turn`: the broker, later. It is stored as `turn.request[name]`.
   * - `page`: the content script. It is stored likewise, and is a field of the draft.
   */
  readBy: 'client' | 'intake' | 'turn' | 'page';
  /**
   * Whether another value makes it another request, which a used key refuses.
   * - A number: yes, and this is its place in the digest. Digests are stored, so a new option takes the next number.
   * - `derived`: yes, by way of the place, the files or the marker, with which the digest starts.
   * - `false`: no. A repeat may change it, and still joins the first request.
   */
  digest: number | 'derived' | false;
  /** With this, it is a flag of `ask` and of `batch`, and a column of a batch under its name and its flag's. */
  cli?: {
    flag: string;
    group: HelpGroup;
    help: string;
    /** The help for `batch`, if that differs. False if only a row can set the option. */
    batch?: string | false;
    /** False if it is no column, as where sheets often have one of that name for their own data. */
    column?: false;
  };
  /** With this description, it is a field of the MCP tool. */
  mcp?: string;
}

export type OptionRows = Record<string, OptionRow>;

type SchemaOf<Value> = Value extends ValueKind
  ? (typeof SCHEMAS)[Value]
  : Value extends readonly (infer Choice extends string)[]
    ? z.ZodMiniOptional<z.ZodMiniEnum<{ [Word in Choice]: Word }>>
    : never;

export type OptionValues<Rows extends OptionRows> = {
  -readonly [Name in keyof Rows]?: z.output<SchemaOf<Rows[Name]['value']>>;
};

type Shape<Rows extends OptionRows> = { -readonly [Name in keyof Rows]: SchemaOf<Rows[Name]['value']> };

/** The fields of a schema for these options, each of which is optional. */
export function shapeOf<Rows extends OptionRows>(rows: Rows): Shape<Rows> {
  const schemaOf = ({ value }: OptionRow) => (typeof value === 'string' ? SCHEMAS[value] : z.optional(z.enum(value)));
  return Object.fromEntries(Object.entries(rows).map(([name, row]) => [name, schemaOf(row)])) as Shape<Rows>;
}
