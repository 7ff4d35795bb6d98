import { TabtetherError } from '../../../../shared/errors.js';
import type { TurnReport } from '../../../../shared/wire/methods.js';
import type { Output } from '../terminal/output.js';
import { styled, type Text } from '../terminal/screen.js';
import { table } from '../terminal/table.js';
import { remarksOn, sourcesOf } from '../views/remarks.js';
import { localTime } from '../views/time.js';
import { activityOf, describeWait, detailOf, stateLabel, waitCommand } from '../views/turn.js';
import { withClient } from '../with-client.js';

const section = (title: string, body: Text): Text => ['\n', styled('bold', title), '\n', body];
const lines = (texts: Text[]): Text => texts.map((text) => [text, '\n']);

function reportView({ turn, request, timeline, evidence, stashedDrafts }: TurnReport): Text {
  const facts = Object.entries({
    Key: turn.key,
    State: styled(stateLabel(turn.state).style, activityOf(turn)),
    Send: turn.mutation === 'attempted' ? 'attempted' : 'not attempted',
    Asked: localTime(turn.createdAt),
    Account: turn.account,
    Conversation: turn.conversationUrl ?? request?.conversation ?? (turn.temporary ? 'a temporary chat' : undefined),
    Project: request?.project,
    After: request?.after,
    Model: [request?.model, request?.effort].filter(Boolean).join(', '),
    Tool: [request?.tool, request?.app].filter(Boolean).join(', '),
    'Resend of': turn.resendOf,
    Steers: turn.steers,
    Renamed: turn.renamed?.state,
    Archived: turn.archived?.state,
    'Written by': [turn.answer?.model, turn.answer?.effort].filter(Boolean).join(', '),
    Marker: request?.marker,
    Files: request?.files.map(({ name, size }) => `${name} (${size} bytes)`).join(', '),
    Answer: turn.answer && `${turn.answer.markdown.length} characters from the ${turn.answer.source}`,
    'To print it': turn.answer && waitCommand(turn.key),
  }).flatMap(([name, value]) => (value ? [[name, value]] : []));
  const steps = timeline.map((event) => [
    `+${((Date.parse(event.at) - Date.parse(turn.createdAt)) / 1000).toFixed(3)}s`,
    event.type,
    detailOf(event),
  ]);
  const cause = describeWait(turn);
  const remarks = [...(cause ? [cause] : []), ...remarksOn(turn)];
  return [
    table(facts),
    remarks.length > 0 ? ['\n', lines(remarks)] : '',
    request ? section('Prompt', lines([request.prompt.trimEnd()])) : '',
    turn.textToPaste ? section('Text to paste', lines([turn.textToPaste])) : '',
    stashedDrafts.map((draft) => section('Stashed draft', lines([draft]))),
    turn.answer?.sources?.length ? section('Sources', lines(sourcesOf(turn))) : '',
    section('Timeline', table(steps)),
    evidence.length > 0 ? section('Evidence', lines(evidence.map((sentence) => `- ${sentence}`))) : '',
  ];
}

export async function show(output: Output, key: string, flags: { draft?: boolean }): Promise<void> {
  const report = await withClient((client) => client.show(key));
  if (!flags.draft) return output.result(report, () => reportView(report));
  const { stashedDrafts } = report;
  if (stashedDrafts.length === 0) {
    throw new TabtetherError('state_conflict', `The turn ${key} stashed no draft.`, {
      fix: 'Only `ask --draft stash` puts a draft aside.',
    });
  }
  output.result({ key, stashedDrafts }, () => output.exact(stashedDrafts.join('\n\n')));
}
