import { randomInt, randomUUID } from 'node:crypto';
import { checkCombination } from '../../../shared/combination.js';
import { TabtetherError } from '../../../shared/errors.js';
import { conversationTarget, parseProjectUrl, parseTypedConversation, targetIdOf } from '../../../shared/identity.js';
import { MAX_TYPED_CHARACTERS } from '../../../shared/limits.js';
import { CHATGPT_HOME, placeOf } from '../../../shared/place.js';
import { normalizePrompt } from '../../../shared/prompt.js';
import type { AskParams } from '../../../shared/wire/ask.js';
import type { StoredFile } from '../../../shared/wire/command-parts.js';
import { optionsIn } from '../../../shared/wire/composer-options.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { Turn } from '../../../shared/wire/turn.js';
import type { Owner, TurnRequest } from '../journal/records.js';
import { storePromptFile } from '../sends/message.js';
import { DEFAULT_CLIENT, digestOf, journalOnce } from '../turns/keys.js';
import type { Services } from './services.js';

type Uses = Pick<Services, 'journal' | 'files' | 'settings' | 'accounts' | 'targets' | 'views'>;

const MARKER_LETTERS = 'abcdefghijklmnopqrstuvwxyz0123456789';
const MARKER_LENGTH = 14;

/** Letters and digits pass through ChatGPT's editor and Markdown unchanged. */
function mintMarker(): string {
  return `tt${Array.from({ length: MARKER_LENGTH }, () => MARKER_LETTERS[randomInt(MARKER_LETTERS.length)]).join('')}`;
}

function destinationOf({ conversation, project, after }: AskParams): Identity | undefined {
  if (conversation !== undefined) return conversationTarget(parseTypedConversation(conversation));
  if (project === undefined && after !== undefined) return undefined;
  const projectUrl = project === undefined ? CHATGPT_HOME : parseProjectUrl(project);
  return { namespace: 'chatgpt.bootstrap', bootstrapKey: `ask ${randomUUID()}`, projectUrl };
}

/** How long a turn may wait, and behind what, is no part of what it asks. */
function digestOfAsk(prompt: string, params: AskParams, identity: Identity | undefined, files: StoredFile[]): string {
  const { after, ifLastMessage, account } = params;
  // Digests are stored, so the fields keep their order: `work` has a place of its own.
  const { work, ...options } = optionsIn(params);
  const isNew = identity?.namespace === 'chatgpt.bootstrap';
  return digestOf(prompt, {
    place: isNew ? (placeOf(identity.projectUrl).projectId ?? '') : identity && targetIdOf(identity),
    files: files.map(({ name, digest }) => [name, digest]),
    unmarked: params.marker === false || undefined,
    work,
    manual: params.manual || undefined,
    after,
    ifLastMessage,
    ...options,
    account,
  });
}

async function chooseOwner(uses: Uses, params: AskParams, identity: Identity | undefined): Promise<Owner | undefined> {
  const broken = uses.settings.check();
  if (broken) throw TabtetherError.from(broken);
  const before = params.after === undefined ? undefined : uses.journal.turns.get(params.after);
  const known = identity?.namespace === 'chatgpt.conversation' ? uses.targets.ownerOf(identity) : undefined;
  return uses.accounts.choose(params.account, known ?? before?.owner);
}

export async function ask(uses: Uses, params: AskParams): Promise<Turn> {
  const { journal } = uses;
  const prompt = normalizePrompt(params.prompt);
  const isTooLongToType = prompt.length > MAX_TYPED_CHARACTERS;
  checkCombination({ ...params, prompt });
  const identity = destinationOf(params);
  const files: StoredFile[] = [];
  for (const upload of params.uploads ?? []) files.push(await uses.files.storeUpload(upload));
  const promptFile = isTooLongToType ? await storePromptFile(uses.files, prompt) : undefined;
  const digest = digestOfAsk(prompt, params, identity, files);

  const ownKey = params.key ?? params.newKey ?? randomUUID();
  const keyNow = (): string => {
    if (params.key !== undefined || journal.turns.find(ownKey)) return ownKey;
    // An `unknown` turn is unfinished too: asking again is just how it would be sent twice.
    return journal.turns.unsettled().find((turn) => turn.digest === digest)?.key ?? ownKey;
  };
  const isRepeat = Boolean(journal.turns.find(keyNow())?.digest);
  const owner = isRepeat ? undefined : await chooseOwner(uses, params, identity);

  const { after, ifLastMessage, manual, sendByMs } = params;
  const { clientId = DEFAULT_CLIENT, draft = 'wait', priority = 0 } = params;
  const marker = params.marker === false ? undefined : mintMarker();
  const rules = { clientId, draft, priority, after, ifLastMessage, manual };
  const request: TurnRequest = { origin: 'ask', mode: 'send', files, marker, ...rules, ...optionsIn(params) };
  const place = identity?.namespace === 'chatgpt.conversation' && {
    conversationId: identity.conversationId,
    conversationUrl: identity.canonicalUrl,
  };
  const sendBy = sendByMs === undefined ? undefined : Date.now() + sendByMs;
  const fields = { key: keyNow(), digest, request, identity, owner, sendBy, promptFile, ...place };
  const journaled = journalOnce(journal, { ...fields, attempt: 1 }, prompt);
  // The scheduler's pass comes first, so that the reply can say what the turn waits for.
  await Promise.resolve();
  return { ...uses.views.whole(journal.turns.get(fields.key)), replayed: journaled.isRepeat || undefined };
}
