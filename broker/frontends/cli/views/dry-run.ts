import type { DryRun } from '../../../client/dry-run.js';
import { describeSecret, type SecretFile } from '../../../client/files/screen.js';
import type { AskOptions } from '../../../client/request.js';
import { styled, type Text } from '../terminal/screen.js';
import { table } from '../terminal/table.js';

const SENT_AS = {
  prompt: 'text in the prompt',
  bundle: 'text in the uploaded bundle',
  upload: 'upload',
  zip: 'in files.zip',
};
const LARGEST_SHOWN = 5;

function destinationOf(
  { conversationUrl, projectUrl, temporary }: DryRun,
  { conversation, after, continue: continues }: AskOptions,
): string {
  if (continues) return 'the last conversation that was asked from this folder';
  if (conversation === 'current') return 'the conversation that you are looking at';
  if (conversationUrl) return conversationUrl;
  if (conversation ?? after) return `the conversation of ${conversation ?? after}`;
  if (temporary) return 'a temporary chat';
  return projectUrl ? `a new chat in ${projectUrl}` : 'a new chat';
}

export function secretNotes(secrets: SecretFile[]): Text[] {
  const lines = secrets.map(
    (secret): Text => [
      styled('yellow', secret.leftOut ? 'left out' : 'warning'),
      `: ${describeSecret(secret)}${secret.leftOut ? '' : ', and is sent all the same'}.`,
    ],
  );
  const advice = '  Only its owner should send such a file, with --allow-secrets.';
  return secrets.some(({ leftOut }) => leftOut) ? [...lines, advice] : lines;
}

function largestOf(files: DryRun['files']): string {
  const largest = files.toSorted((one, other) => other.bytes - one.bytes).slice(0, LARGEST_SHOWN);
  return largest
    .map(({ path, bytes, tokens }) => `${path} (${tokens ? `${tokens} tokens` : `${bytes} bytes`})`)
    .join(', ');
}

export function dryRunView(plan: DryRun, request: AskOptions): Text {
  const size = `${plan.prompt.length} characters, ${plan.promptAsAttachment ? 'as an attachment' : 'typed'}`;
  const kept = (request.conversation ?? request.after) === undefined ? '' : "the conversation's";
  const facts = [
    ['To', destinationOf(plan, request)],
    ['Model', [plan.model ?? kept, plan.effort].filter(Boolean).join(', ')],
    ['Tool', [plan.tool, plan.app].filter(Boolean).join(', ')],
    ['Account', plan.account ?? ''],
    ['Prompt', size],
    ['Files', plan.totals.files > 0 ? `${plan.totals.files}, with ${plan.totals.bytes} bytes in all` : ''],
    ['Tokens', `about ${plan.totals.estimatedTokens}, for the text; up to ${plan.totals.tokenLimit} are typed`],
    ['Largest', plan.files.length > 1 ? largestOf(plan.files) : ''],
    ['Uploads', plan.uploads.map(({ name }) => name).join(', ')],
  ].filter(([, value]) => value);
  const files = plan.files.map(({ path, bytes, sentAs }) => [path, String(bytes), SENT_AS[sentAs]]);
  return [
    styled('bold', 'Dry run: nothing is sent.'),
    '\n',
    table(facts),
    files.length > 0 ? ['\n', table(files, { headings: ['FILE', 'BYTES', 'SENT AS'] })] : '',
    `\n${plan.prompt.replace(/\n?$/, '\n')}`,
  ];
}
