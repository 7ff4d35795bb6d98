import type { AskOptions, DryRun } from '../../../client/request.js';
import { styled, type Text } from '../terminal/screen.js';
import { table } from '../terminal/table.js';

const SENT_AS = { prompt: 'text in the prompt', bundle: 'text in the uploaded bundle', upload: 'upload' };

function destinationOf({ conversationUrl, projectUrl }: DryRun, { after }: AskOptions): string {
  if (conversationUrl) return conversationUrl;
  if (after) return `the conversation of ${after}`;
  return projectUrl ? `a new chat in ${projectUrl}` : 'a new chat';
}

export function dryRunView(plan: DryRun, request: AskOptions): Text {
  const size = `${plan.prompt.length} characters, ${plan.promptAsAttachment ? 'as an attachment' : 'typed'}`;
  const facts = [
    ['To', destinationOf(plan, request)],
    ['Model', [request.model, request.effort].filter(Boolean).join(', ')],
    ['Prompt', size],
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
