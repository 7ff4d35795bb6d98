import { CHATGPT_HOME } from '../../../../shared/place.js';
import { optionsIn } from '../../../../shared/wire/composer-options.js';
import type { Params, TurnReport } from '../../../../shared/wire/methods.js';
import type { TurnEvent } from '../../../../shared/wire/turn.js';
import type { TurnRecord } from '../../journal/records.js';
import { isPressed } from '../../turns/phases.js';
import type { Services } from '../services.js';

type Uses = Pick<Services, 'journal' | 'views'>;

const LINKS: Record<string, string> = {
  id: 'its id',
  marker: 'its marker and text',
  press: 'following our press in that page',
  text: 'its text and its place after the baseline',
};

function sentenceFor({ type, attemptId, detail }: TurnEvent): string | undefined {
  const { code, link, source, userMessageId, baseline, found, searched, verdict, lossy } = detail;
  const after = typeof baseline === 'string' ? `, to follow the message ${baseline}` : '';
  const sentences: Record<string, string> = {
    armed: `Attempt ${attemptId} was granted its one permit${after}.`,
    pressed: 'The page reported that it pressed Send.',
    late_report: 'A report of the press or the delivery came after the verdict.',
    revoked: `Attempt ${attemptId} was revoked before any permit was granted (${code}).`,
    permit_given_up: `The page gave the permit of attempt ${attemptId} up unused (${code}).`,
    generating: `The ${source} showed that ChatGPT has the message${userMessageId ? ` ${userMessageId}` : ''}, known by ${LINKS[String(link)]}.`,
    unknown: searched
      ? 'A fresh look did not find the message. That proves nothing.'
      : 'No page could be read in time.',
    searched:
      found && found !== 'absent'
        ? `Another look found the message, with its answer ${found}.`
        : 'Another look did not find the message.',
    resolved: verdict === 'abandon' ? 'A person gave the turn up.' : 'A person named the conversation.',
    resent: `A resend was queued as ${detail.resentAs}.`,
    resend_proven: 'A fresh load showed that the earlier send left nothing.',
    stop_pressed: 'Stop was pressed.',
    done: `The ${source} showed the end of the reply to that message${lossy ? '; the text may lack something' : ''}.`,
  };
  return Object.hasOwn(sentences, type) ? sentences[type] : undefined;
}

function evidenceFor(turn: TurnRecord, timeline: TurnEvent[]): string[] {
  const standing = isPressed(turn) ? [] : 'No permit is out, so tabtether has not pressed Send.';
  const leftover = turn.draftLeft ? 'Its text may still be in the composer, where a person could send it.' : [];
  return [...timeline.map((event) => sentenceFor(event) ?? []), turn.error?.message ?? [], standing, leftover].flat();
}

export function show(uses: Uses, { key }: Params<'show'>): TurnReport {
  const { turns, texts, events } = uses.journal;
  const turn = turns.get(key);
  const { identity } = turn;
  const { marker, after, files, givenPrint } = turn.request;
  const prompt = texts.get(turn, 'prompt');
  const conversation = identity?.namespace === 'chatgpt.conversation' ? identity.canonicalUrl : undefined;
  const isInProject = identity?.namespace === 'chatgpt.bootstrap' && identity.projectUrl !== CHATGPT_HOME;
  const project = isInProject ? identity.projectUrl : undefined;
  const request = { marker, conversation, project, after, files, givenPrint, ...optionsIn(turn.request) };
  const timeline = events.of(turn);
  return {
    turn: uses.views.whole(turn),
    request: prompt === undefined ? undefined : { prompt, ...request },
    timeline,
    evidence: evidenceFor(turn, timeline),
    stashedDrafts: texts.get(turn, 'stashed') ?? [],
  };
}
