// docs/socket.schema.json is written from the schemas. `vitest run socket-reference -u` renews it.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { ERROR_CODES, WRONG_CALLS } from '../../shared/error-codes.js';
import { Answer } from '../../shared/wire/answer.js';
import { Upload } from '../../shared/wire/ask.js';
import { Identity } from '../../shared/wire/identity.js';
import { METHODS } from '../../shared/wire/methods.js';
import { Observation, TextPatch } from '../../shared/wire/page-reports.js';
import { ProviderInfo } from '../../shared/wire/status.js';
import { DispatchResult, TargetOutcome } from '../../shared/wire/target-port.js';
import { ErrorInfo, Turn, TurnEvent, TurnState } from '../../shared/wire/turn.js';

const SHAPES = {
  Turn,
  TurnState,
  Answer,
  ErrorInfo,
  TurnEvent,
  Upload,
  TextPatch,
  ProviderInfo,
  Identity,
  TargetOutcome,
  Observation,
  DispatchResult,
};
const codesThat = (passes) => z.enum(Object.keys(ERROR_CODES).filter(passes));

test('the published schema is that of the methods', async () => {
  const shapes = {
    ...SHAPES,
    AskParams: METHODS.ask.params,
    WrongCallCode: codesThat((code) => code in WRONG_CALLS),
    RetryableCode: codesThat((code) => ERROR_CODES[code].retryable),
    FinalCode: codesThat((code) => !ERROR_CODES[code].retryable && !(code in WRONG_CALLS)),
  };
  const metadata = z.registry();
  for (const [id, shape] of Object.entries(shapes)) metadata.add(shape, { id });
  const methods = Object.entries(METHODS).map(([name, { params, result }]) => [name, z.object({ params, result })]);
  const all = z.object({ methods: z.object(Object.fromEntries(methods)), shapes: z.object(shapes) });
  const schema = z.toJSONSchema(all, { metadata, io: 'input' });
  await expect(`${JSON.stringify(schema, null, 1)}\n`).toMatchFileSnapshot('../../docs/socket.schema.json');
});

test('the manual names every method with its parameters', () => {
  const page = readFileSync('docs/socket.md', 'utf8');
  const missing = Object.entries(METHODS).flatMap(([name, { params }]) => {
    if (name === 'hello' || name === 'ask') return page.includes(`### ${name}\n`) ? [] : name;
    const named = new RegExp(`\`${name}\\((.*?)\\)`).exec(page)?.[1].match(/\w+/g) ?? [];
    const wanted = Object.keys(params.shape).filter((field) => field !== 'account' && field !== 'clientId');
    return page.includes(`\`${name}(`) && named.sort().join() === wanted.sort().join() ? [] : name;
  });
  expect(missing).toEqual([]);
});
