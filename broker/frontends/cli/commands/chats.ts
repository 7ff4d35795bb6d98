import type { Params } from '../../../../shared/wire/methods.js';
import type { PickerChoices } from '../../../../shared/wire/page-reports.js';
import { checkConversation } from '../../../client/request.js';
import type { Output } from '../terminal/output.js';
import { table } from '../terminal/table.js';
import { oneLine } from '../terminal/text.js';
import { ago } from '../views/time.js';
import { withClient } from '../with-client.js';

interface AccountFlag {
  account?: string;
}

export async function chats(output: Output, filter: Params<'chats'>): Promise<void> {
  output.progress.show('reading the list of chats');
  const page = await withClient((client) => client.chats(filter));
  const rows = page.chats.map(({ conversationId, updatedAt, title }) => [
    conversationId,
    updatedAt ? ago(updatedAt) : '',
    title,
  ]);
  const layout = { headings: ['CONVERSATION', 'CHANGED', 'TITLE'], columns: output.stdout.columns };
  output.result(page, () => (rows.length > 0 ? table(rows, layout) : ''));
  if (output.json) return;
  if (rows.length === 0) output.say('No chats.');
  else if (page.more) output.say(`There are more: add --offset ${(filter.offset ?? 0) + rows.length}`);
}

export async function rename(output: Output, conversation: string, title: string, flags: AccountFlag): Promise<void> {
  checkConversation(conversation);
  output.progress.show('renaming the conversation');
  const chat = await withClient((client) => client.rename(conversation, title, flags));
  output.result(chat, () => `${chat.conversationId} is named: ${oneLine(chat.title)}\n`);
}

export async function archive(output: Output, conversation: string, flags: AccountFlag): Promise<void> {
  checkConversation(conversation);
  output.progress.show('archiving the conversation');
  const chat = await withClient((client) => client.archive(conversation, flags));
  output.result(chat, () => `${chat.conversationId} is archived: ${oneLine(chat.title)}\n`);
}

function pickerRows(option: string, choices: PickerChoices['models']): string[][] {
  return choices.map(({ name, chosen, disabled }) => [
    option,
    name,
    [chosen && 'chosen', disabled && 'disabled'].filter(Boolean).join(', '),
  ]);
}

export async function models(output: Output, flags: AccountFlag): Promise<void> {
  output.progress.show('reading the picker');
  const choices = await withClient((client) => client.models(flags));
  const rows = [
    ...pickerRows('--model', choices.models),
    ...pickerRows('--effort', choices.efforts),
    ...(choices.tools ?? []).map((name) => ['--tool', name, '']),
    ...(choices.apps ?? []).map((name) => ['--app', name, '']),
  ];
  output.result(choices, () => table(rows));
  if (output.json) return;
  if (rows.length === 0) output.say('The picker offers no choice.');
  for (const submenu of choices.submenus ?? []) output.say(`More models may be under "${oneLine(submenu)}".`);
}
