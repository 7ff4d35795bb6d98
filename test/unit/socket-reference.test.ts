// The signatures in docs/socket.md are written from the schemas. `vitest run socket-reference -u` renews them.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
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

const path = fileURLToPath(new URL('../../docs/socket.md', import.meta.url));
const page = readFileSync(path, 'utf8');
const WIDTH = 110;
const TYPES = {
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

function render(schema, indent = '') {
  const name = Object.keys(TYPES).find((each) => TYPES[each] === schema);
  return name ?? spellOut(schema, indent);
}

function renderObject(shape, indent) {
  const extendsTurn = shape !== Turn.shape && Object.keys(Turn.shape).every((field) => field in shape);
  const fields = Object.entries(shape)
    .filter(([field]) => !(extendsTurn && shape[field] === Turn.shape[field]))
    .map(([field, value]) => `${field}${value.type === 'optional' ? '?' : ''}: ${render(value, `${indent}  `)}`);
  const oneLine = fields.length > 0 ? `{ ${fields.join(', ')} }` : '{}';
  const fits = indent.length + oneLine.length <= WIDTH - 10 && !oneLine.includes('\n');
  const lines = fields.map((field) => `${indent}  ${field}\n`).join('');
  return `${extendsTurn ? 'Turn & ' : ''}${fits ? oneLine : `{\n${lines}${indent}}`}`;
}

function spellOut(schema, indent) {
  const { def } = schema;
  switch (def.type) {
    case 'optional':
      return render(def.innerType, indent);
    case 'object':
      return renderObject(def.shape, indent);
    case 'array': {
      const element = render(def.element, indent);
      return element.startsWith('Turn & ') ? `(${element})[]` : `${element}[]`;
    }
    case 'record':
      return `{ [${render(def.keyType)}]: ${render(def.valueType, indent)} }`;
    case 'union':
      return def.options
        .map((option) => render(option, indent))
        .join(def.options[0].type === 'object' ? `\n${indent}| ` : ' | ');
    case 'enum':
    case 'literal':
      return (def.values ?? Object.values(def.entries)).map((value) => JSON.stringify(value)).join(' | ');
    case 'number': {
      const { type, minimum, maximum } = z.toJSONSchema(schema);
      const [least, most] = [minimum, maximum].map((bound) => (Math.abs(bound) < 2 ** 52 ? bound : ''));
      return least === '' && most === '' ? type : `${type}(${least}..${most})`;
    }
    case 'string':
      return def.checks?.length ? 'name' : 'string';
    case 'boolean':
    case 'null':
      return def.type;
    default:
      throw new Error(`The reference has no notation for a schema of type ${def.type}.`);
  }
}

function codesThat(passes) {
  const codes = Object.keys(ERROR_CODES).filter(passes).join(' ');
  return codes.replace(new RegExp(`(.{1,${WIDTH}})(?: |$)`, 'g'), '$1\n').trimEnd();
}

const BLOCKS = {
  ...Object.fromEntries(
    Object.entries(METHODS).map(([name, { params, result }]) => [
      `\`${name}\``,
      `params: ${render(params)}\nresult: ${render(result)}`,
    ]),
  ),
  ...Object.fromEntries(Object.entries(TYPES).map(([name, schema]) => [name, spellOut(schema, '')])),
  'Wrong calls': codesThat((code) => code in WRONG_CALLS),
  'Errors that may pass': codesThat((code) => ERROR_CODES[code].retryable),
  'Errors that stay': codesThat((code) => !ERROR_CODES[code].retryable && !(code in WRONG_CALLS)),
};

const SECTION = /^### (.+)\n\n```text\n[^`]*```\n/gm;

test('the reference has one section for each method, type and class of error, and no other', () => {
  const headings = [...page.matchAll(SECTION)].map(([, heading]) => heading);
  expect(headings.toSorted()).toEqual(Object.keys(BLOCKS).toSorted());
});

test('every signature in the reference is the one in the schemas', async () => {
  const fresh = page.replace(SECTION, (_, heading) => `### ${heading}\n\n\`\`\`text\n${BLOCKS[heading]}\n\`\`\`\n`);
  await expect(fresh).toMatchFileSnapshot(path);
});

test('every method is explained below its signature', () => {
  const unexplained = Object.keys(METHODS).filter(
    (name) => !new RegExp(`### \`${name}\`\n\n\`{3}text\n[^\`]*\`{3}\n\n[^#\n]`).test(page),
  );
  expect(unexplained).toEqual([]);
});
