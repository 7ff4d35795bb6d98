import { randomUUID } from 'node:crypto';
import { checkCombination, isTyped } from '../../../shared/combination.js';
import type { ErrorInfo } from '../../../shared/errors.js';
import { TabtetherError, toErrorInfo } from '../../../shared/errors.js';
import { parseProjectUrl } from '../../../shared/identity.js';
import { CHATGPT_HOME, TEMPORARY_CHAT_URL } from '../../../shared/place.js';
import { normalizePrompt } from '../../../shared/prompt.js';
import type { AskParams } from '../../../shared/wire/ask.js';
import { rowsReadBy } from '../../../shared/wire/ask-options.js';
import { optionsIn } from '../../../shared/wire/composer-options.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { Params, Result } from '../../../shared/wire/methods.js';
import type { StoredFile } from '../../../shared/wire/provider/command-parts.js';
import type { Turn } from '../../../shared/wire/turn.js';
import { printOfGiven } from '../../given-print.js';
import type { Journal } from '../journal/journal.js';
import type { TurnRecord, TurnRequest } from '../journal/records.js';
import type { TurnFields } from '../journal/turn-store.js';
import { RETURN_GRACE_MS } from '../providers/accounts.js';
import type { ConversationTarget } from '../providers/tabs.js';
import { storePromptFile } from '../sends/message.js';
import { accountOfConversation } from '../turns/conversation-owner.js';
import { keptChoices } from '../turns/kept-options.js';
import { DEFAULT_CLIENT, journalOnce, keyConflict, mintMarker } from '../turns/keys.js';
import { standInFor } from '../turns/resends.js';
import { cancelOrStop } from '../turns/transitions.js';
import { meansCurrent, runningAt, withPlace } from './carry-on.js';
import { conversationNamed } from './conversation-name.js';
import { digestOfAsk } from './digest.js';
import type { Services } from './services.js';

type Uses = Pick<Services, 'journal' | 'files' | 'settings' | 'accounts' | 'targets' | 'views' | 'registry'>;

/** A request that is checked, with its files stored. */
interface Checked {
  params: AskParams;
  prompt: string;
  files: StoredFile[];
  promptFile?: StoredFile;
}

const STORED_OPTIONS = Object.keys(rowsReadBy('turn')) as (keyof AskParams)[];

const newChatAt = (projectUrl: string): Identity => ({
  namespace: 'chatgpt.bootstrap',
  bootstrapKey: `ask ${randomUUID()}`,
  projectUrl,
});

function identityNamedBy(
  journal: Journal,
  { conversation, project, after, temporary, continue: continues }: AskParams,
): Identity | undefined {
  if (continues || meansCurrent(journal, conversation)) return undefined;
  if (conversation !== undefined) return conversationNamed(journal, conversation);
  if (project !== undefined) return newChatAt(parseProjectUrl(project));
  return after === undefined ? newChatAt(temporary ? TEMPORARY_CHAT_URL : CHATGPT_HOME) : undefined;
}

async function check({ files: store, journal }: Uses, params: AskParams): Promise<Checked> {
  const prompt = normalizePrompt(params.prompt);
  checkCombination({ ...params, prompt });
  identityNamedBy(journal, params);
  const files: StoredFile[] = [];
  for (const upload of params.uploads ?? []) files.push(await store.storeUpload(upload));
  const promptFile = isTyped({ ...params, prompt }) ? undefined : await storePromptFile(store, prompt);
  return { params, prompt, files, promptFile };
}

/** What the request leaves open comes from its conversation, or else from config.json. */
function withDefaults({ journal, settings }: Uses, params: AskParams): AskParams {
  if (params.manual) return params;
  const { model, effort, project } = settings.config.defaults;
  const kept = keptChoices(journal, identityNamedBy(journal, params), params.after);
  const isPlainNewChat = (params.conversation ?? params.after) === undefined && !params.temporary;
  return {
    ...params,
    model: params.model ?? kept.model ?? model,
    effort: params.effort ?? kept.effort ?? effort,
    project: params.project ?? (isPlainNewChat ? project : undefined),
  };
}

/** Where a new turn goes, and whose it is. */
function placeOfTurn(
  uses: Uses,
  params: AskParams,
): Pick<TurnRecord, 'identity' | 'owner' | 'fingerprint'> & { temporary?: boolean } {
  const { journal, accounts, targets, settings } = uses;
  const before = params.after === undefined ? undefined : journal.turns.get(params.after);
  const given = identityNamedBy(journal, params);
  const temporary = given ? params.temporary : before?.request.temporary;
  if (params.temporary && !temporary)
    throw new TabtetherError('invalid_request', `The turn ${params.after} is not in a temporary chat.`);
  checkCombination({ ...params, temporary });

  const isConversation = given?.namespace === 'chatgpt.conversation';
  const known = (isConversation ? targets.ownerOf(given) : undefined) ?? before?.owner;
  const knownName = accounts.nameOf(known);
  if (!given && knownName !== undefined && (params.account ?? knownName) !== knownName) {
    const message = `The turn ${params.after} is in the account ${knownName}, not in ${params.account}.`;
    throw new TabtetherError('account_ambiguous', message, { fix: 'Leave out --account: --after decides it.' });
  }
  const usual = knownName === undefined ? settings.config.defaults.account : undefined;
  const owner = accounts.chooseNow(params.account ?? usual, known);
  const earlier = given ? accountOfConversation(journal, given) : before;
  // Naming another account than the conversation's says that the earlier turns do not count.
  const isSameAccount = params.account === undefined || accounts.nameOf(earlier?.owner) === params.account;
  return {
    identity: given ?? (temporary ? before?.identity : undefined),
    owner,
    fingerprint: (isSameAccount || !given ? earlier?.fingerprint : undefined) ?? accounts.fingerprintOf(owner),
    temporary,
  };
}

function fieldsOf(uses: Uses, { params: given, files, promptFile }: Checked): Omit<TurnFields, 'key' | 'digest'> {
  const broken = uses.settings.check();
  if (broken) throw TabtetherError.from(broken);
  const params = withDefaults(uses, withPlace(uses, given));
  const { temporary, ...place } = placeOfTurn(uses, params);
  const { clientId = DEFAULT_CLIENT, draft = 'wait', priority = 0, sendByMs } = params;
  const marker = params.marker === false ? undefined : mintMarker();
  const request: TurnRequest = {
    origin: 'ask',
    mode: 'send',
    files,
    marker,
    clientId,
    folder: params.folder,
    batch: params.batch,
    givenPrint: params.fitted && printOfGiven(params.fitted.given),
    interrupts: params.interrupt
      ? runningAt(uses.journal, place.identity, params.after).map(({ key }) => key)
      : undefined,
    ...Object.fromEntries(STORED_OPTIONS.map((name) => [name, params[name]])),
    draft,
    priority,
    ...optionsIn({ ...params, temporary }),
  };
  const { conversationId, canonicalUrl: conversationUrl } =
    place.identity?.namespace === 'chatgpt.conversation' ? place.identity : ({} as Partial<ConversationTarget>);
  return {
    ...place,
    request,
    promptFile,
    inputTokens: params.fitted?.tokens,
    conversationId,
    conversationUrl,
    attempt: 1,
    sendBy: sendByMs && Date.now() + sendByMs,
  };
}

/** Journals the request, or joins the one that has its key. */
function accept(uses: Uses, checked: Checked): { key: string; replayed?: true } {
  const { journal } = uses;
  const { params, prompt, files } = checked;
  const digest = digestOfAsk(prompt, params, identityNamedBy(journal, params), files);
  const ownKey = params.key ?? params.newKey ?? randomUUID();
  // An `unknown` turn is unfinished too: asking again is just how it would be sent twice.
  const unfinished =
    params.key !== undefined || journal.turns.find(ownKey)
      ? undefined
      : journal.turns.unsettled().find((turn) => turn.digest === digest);
  const earlier = unfinished ?? journal.turns.find(ownKey);
  if (params.joinOnly && !earlier?.digest) throw keyConflict(ownKey);
  const key = earlier?.key ?? ownKey;
  const fields = earlier?.digest ? { request: earlier.request, attempt: 1 } : fieldsOf(uses, checked);
  return journal.db.transaction(() => {
    const { turn, isRepeat } = journalOnce(journal, { ...fields, key, digest }, prompt);
    // In the same commit, so that no crash leaves a stop without its message, or the reverse.
    for (const running of (!isRepeat && turn.request.interrupts) || [])
      cancelOrStop(journal, journal.turns.get(running), 'stop');
    return { key, replayed: isRepeat || undefined };
  });
}

/** A browser that is just restarting must not be overlooked when the account is chosen. */
async function awaitAccounts({ accounts, journal }: Uses, requests: AskParams[]): Promise<void> {
  const isOpen = ({ account, key, after }: AskParams): boolean =>
    (account ?? after) === undefined && !(key && journal.turns.find(key)?.digest);
  if (requests.some(isOpen)) await accounts.awaitAll();
}

export async function ask(uses: Uses, params: AskParams): Promise<Turn> {
  const { turns } = uses.journal;
  const checked = await check(uses, params);
  await awaitAccounts(uses, [params]);
  if (meansCurrent(uses.journal, params.conversation))
    await uses.registry.awaitReturns(RETURN_GRACE_MS, params.account);
  const { key, replayed } = accept(uses, checked);
  // The scheduler's pass comes first, so that the reply can say what the turn waits for.
  await Promise.resolve();
  return { ...uses.views.whole(standInFor(turns, turns.get(key))), replayed };
}

/** In one commit. A request that is refused leaves the others alone. */
export async function askMany(uses: Uses, { requests }: Params<'ask_many'>): Promise<Result<'ask_many'>> {
  const { db, turns } = uses.journal;
  const refusal = (error: unknown): { error: ErrorInfo } => {
    if (!(error instanceof TabtetherError) || error.code.startsWith('journal_')) throw error;
    return { error: toErrorInfo(error) };
  };
  const checked: (Checked | { error: ErrorInfo })[] = [];
  for (const params of requests) checked.push(await check(uses, params).catch(refusal));
  await awaitAccounts(uses, requests);
  const outcomes = db.transaction(() =>
    checked.map((one) => {
      try {
        return 'error' in one ? one : accept(uses, one);
      } catch (error) {
        return refusal(error);
      }
    }),
  );
  const results = outcomes.map((one) =>
    'error' in one
      ? one
      : { turn: { ...uses.views.outline(standInFor(turns, turns.get(one.key))), replayed: one.replayed } },
  );
  return { results };
}
