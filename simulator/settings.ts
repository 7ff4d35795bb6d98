import { type FeaturePageSettings, type FeatureServerSettings, featureDefaults } from './feature-settings.js';

export type LayoutName =
  'shell-september' | 'shell-october' | 'shell-november' | 'classic-article' | 'classic-section' | 'lite' | 'unknown';

export type Language = 'en' | 'ja' | 'zh' | 'de' | 'pt';
export type Mode = 'chat' | 'work';

export interface ModelChoice {
  slug: string;
  label: string;
  subtitle?: string;
  /** What the picker's own text calls it, if not its label: `6` for "Latest". */
  version?: string;
  /** Its row is in the "Older models" submenu, whose markup is a guess. */
  isOlder?: boolean;
}

export type Change =
  | { kind: 'attribute' | 'class' | 'tag' | 'label'; name: string; how: 'renamed' | 'removed' }
  | { kind: 'part'; name: PartName; how: 'wrapped' | 'moved' | 'doubled' };
export type PartName = 'editor' | 'send' | 'composer' | 'picker' | 'turn' | 'answer';

/** A bucket of requests: `burst` at once, and then one each `refillMs`. */
export interface Allowance {
  burst: number;
  refillMs: number;
}

export interface EffortChoice {
  /** Sent as `thinking_effort`, except `none`, which is left out. */
  value: string;
  label: string;
}

/** Moments at which the site can be made to wait, for a time or until a test lets go. One without a comment holds that request. */
export type GateName =
  /** No page is served. */
  | 'document'
  /** A decoy textarea stands in for the editor. */
  | 'hydration'
  /** The editor works, and is emptied on release. */
  | 'editorWipe'
  /** The saved draft stays away, and replaces the editor's text on release. */
  | 'draftRestore'
  /** The picker is on `modelBeforeSettling`. */
  | 'modelLabel'
  /** History is not served. */
  | 'load'
  /** The last answer has no text. */
  | 'answerMount'
  /** The bubble is up and the editor empty, but nothing is posted. */
  | 'preflight'
  /** The send goes, but its exchange is not in the page. */
  | 'turnMount'
  /** A new chat keeps its provisional address. */
  | 'realId'
  /** A new chat is missing from the list. */
  | 'listing'
  | 'resume'
  | 'stop'
  /** The upload runs, and Send does nothing. */
  | 'upload'
  /** The chip and Send look ready while the upload runs. */
  | 'uploadBusySign'
  /** The + menu has no tools. */
  | 'toolMenu'
  | 'list'
  /** The chats' menu buttons do nothing. */
  | 'menuHandlers'
  /** A chat's menu button was pressed, and its menu has not opened. */
  | 'chatMenu'
  | 'rename'
  | 'archive'
  /** A new chat has no title. On release, the site's own replaces whatever it has. */
  | 'title'
  /** A follow-up is logged in `requests`, and has not joined the turn. */
  | 'steer'
  /** The report does not come. */
  | 'research'
  /** A file's address is not given. */
  | 'download'
  /** Only half of a file's bytes are sent. */
  | 'fileBytes';

/** A page reads these when it loads. */
export interface PageSettings extends FeaturePageSettings {
  /** `shell-september` has no `main` element, `lite` is signed out, and `unknown` works but has no known markup. */
  layout: LayoutName;
  language: Language;
  /** The page hydrates, opens a menu, names a slider's step and sends only once it is drawn, as a hidden tab never is. */
  needsDrawing: boolean;
  /** One redesign of the markup. */
  change: Change | false;
  /** `frames` draws turns only on animation frames. With `partialWhenHidden`, a hidden answer stays at its first drawing. */
  rendering: 'always' | 'frames' | 'partialWhenHidden' | 'whenComplete';
  /** A hidden page with its own turns and form comes first. Shell always leaves one when it navigates. */
  stalePage: boolean;
  dialog: 'none' | 'announcement' | 'rateLimit' | 'expiredSession' | 'subscription' | 'accountPicker' | 'duplicateFile';
  /** Cloudflare's script is on healthy pages too. */
  challengeScript: boolean;

  /** With the `hydration` gate: the editor shows beside the decoy, and is emptied on release. */
  hydrationWipe: boolean;
  /** The editor discards this many writes, each just after it is made. */
  writesWiped: number;
  /** The form lacks `data-chatgpt-composer`. */
  unmarkedForm: boolean;
  /** Send has none of its usual attributes, and is `button[data-composer-go]`. */
  renamedSend: boolean;
  /** An enabled Send does nothing. */
  ignoreSend: boolean;
  enterSends: boolean;
  /** Text that is typed during a turn brings Send back, and is posted to `steer_turn`. */
  steering: boolean;
  /** `ahead` makes the three requests that precede a send before the click. */
  preflight: 'onSend' | 'ahead';
  /** One character far inside the text changes. */
  corruptEditor: boolean;
  /** Runs of spaces read back as no-break spaces. */
  nbspReadBack: boolean;
  /** Each URL in the editor gains a `<style>`. */
  linkWidgets: boolean;
  /** A longer paste becomes an attachment. */
  pasteLimit: number;
  /** Send is disabled for a longer text. */
  sendLimit: number;
  /** In place of `sendLimit`, with an effort that thinks. */
  thinkingSendLimit: number;
  /** Text that every new chat starts with. Typed drafts are always saved, and new chats share one. */
  savedDraft: string;
  /** `numbered` gives `a(2).txt`. */
  chipNames: 'exact' | 'numbered' | 'shortened';

  /** `[]` removes the picker. */
  models: ModelChoice[];
  /** `[]` removes the control. */
  efforts: EffortChoice[];
  /** Each send makes its model and effort the default of later pages. */
  model: string;
  effort: string;
  /** A page that loads on one of these falls back to Instant. */
  disabledEfforts: string[];
  /** What the picker shows until the `modelLabel` gate is released. */
  modelBeforeSettling: string;
  pickerOpensOn: 'pointerdown' | 'click';
  /** `slider` gives Classic its last picker too. `think` is Free's one button, with no picker. */
  effortControl: 'usual' | 'slider' | 'think';
  /** The home page's switch. */
  mode: Mode;

  /** A longer prompt collapses, and then shows only `collapsedLength` characters. */
  collapseAbove: number;
  collapsedLength: number;
  /** Backticks in a prompt become `<code>`, and Shell renders a prompt that has a fence. */
  markdownBubbles: boolean;
  mountedTurns: number;
  /** Older turns are fetched near the top. Shell scrolls only after a `wheel` event. */
  turnsPerLoad: number;
  loadFormat: 'messages' | 'mapping';
  codeBlock: 'code' | 'pre' | 'codemirror';
  /** For `codemirror`, which draws a gap in place of the other lines. */
  codeLinesMounted: number;
  mathMarkup: 'katex' | 'source';
  /** Answers are writing blocks with an editor of their own. */
  editableAnswers: boolean;
  /** Shell's answers have no unit or id. */
  unitlessAnswers: boolean;
  messageIds: 'repeated' | 'several' | 'empty';
  /** Finished turns have version buttons and "Stop reading aloud". */
  decoyButtons: boolean;
  /** There is no Stop between progress and the answer. */
  stopVanishes: boolean;
  /** There is no Stop after a reload in mid-turn. */
  stopLostOnReload: boolean;
  /** The markup keeps the provisional id after the address has the real one. */
  keepLocalId: boolean;
  /** The id of a conversation to which a new chat's tab goes instead of its own. */
  newChatLandsOn: string;
  /** A conversation that cannot load goes to `/`. */
  bounceOnLoadFailure: boolean;
  /** How long a stream may be silent before the page resumes it. */
  silenceMs: number;
  pollMs: number;
}

export type SendFault =
  | 'none'
  | 'tooLong'
  | 'usageCap'
  | 'rateLimit'
  | 'unusualActivity'
  | 'serverError'
  | 'badGateway'
  | 'lostBeforeStore'
  | 'lostAfterStore'
  | 'failedTurn'
  | 'conversationFull'
  | 'fullAfterAnswer';

/** The server reads these at each request. */
export interface ServerSettings extends FeatureServerSettings {
  /** `expired` gives 401 and a dialog. With `signedOut`, sends are logged under the account `anonymous`. */
  session: 'active' | 'expired' | 'signedOut';
  /** `page` challenges documents and sends, and `send` only sends. */
  challenge: 'none' | 'page' | 'send';
  /** The two `lost…` show the same banner. The last three come inside the stream, and the others refuse the request. */
  sendFault: SendFault;
  /** Models that are refused with `model_cap_exceeded`. */
  cappedModels: string[];
  /** What the page is told of the account's limits, as it loads and after each answer, in the site's own fields. */
  quota: {
    limits_progress?: { feature_name: string; remaining: number; reset_after: string }[];
    model_limits?: { model_slug: string; resets_after: string; using_default_model_slug?: string }[];
    blocked_features?: { name: string; resets_after: string }[];
  };
  /** A conversation with this many prompts is full. 0 is no limit. */
  fullAfter: number;
  capClearsInSeconds: number;
  /** After `loadsBeforeFault` good loads. Each shows "could not load", and `rateLimit` a dialog too. */
  loadFault: 'none' | 'rateLimit' | 'throttled' | 'serverError';
  loadsBeforeFault: number;
  /**
   * An account that reads more chats or lists than this is locked out of both for `lockMs`. The site publishes no
   * figures. It is only reported that six chats at once were too many, and five were not.
   */
  readLimits: { chats: Allowance; lists: Allowance; lockMs: number } | false;
  /** Loads lack the last reply. */
  loadLags: boolean;
  uploadFails: boolean;
  /** The page opens a dialog after each upload of bytes that the account has uploaded before. */
  remarksOnDuplicates: boolean;
  /** A project's page, when loaded directly, shows only a button to try again. */
  projectFails: boolean;
  /** Answers come from this model, whichever was asked for. */
  answerModel: string;
  /** `merged` interleaves the answer with hidden fragments. */
  answerStyle: 'plain' | 'dil' | 'merged' | 'noChannel' | 'wholeMessages';
  /** How the stream repeats the prompt. */
  echo: 'both' | 'delta' | 'input' | 'none';
  /** The last two hand the turn off. The socket brings catch-ups and a repeated item. */
  transport: 'http' | 'websocket' | 'resume';
  /** After a cut: `replay` starts at 0, `tokenless` gives 404 and `persisted` 410, and `never` needs a reload. */
  resume: 'continue' | 'replay' | 'tokenless' | 'persisted' | 'unavailable' | 'never';
  /** The most characters in one delta. */
  deltaLength: number;
  /** The size to cut a response into, or 0. */
  chunkBytes: number;
  pingMs: number;
  /** Holds each of these gates for so many milliseconds. */
  delays: Partial<Record<GateName, number>>;
}

export type Settings = PageSettings & ServerSettings;

export const defaultSettings: Readonly<Settings> = {
  layout: 'shell-november',
  language: 'en',
  needsDrawing: true,
  change: false,
  rendering: 'always',
  stalePage: false,
  dialog: 'none',
  challengeScript: true,

  hydrationWipe: false,
  writesWiped: 0,
  unmarkedForm: false,
  renamedSend: false,
  ignoreSend: false,
  enterSends: true,
  steering: false,
  preflight: 'onSend',
  corruptEditor: false,
  nbspReadBack: false,
  linkWidgets: false,
  pasteLimit: 10_000,
  sendLimit: 139_300,
  thinkingSendLimit: 500_000,
  savedDraft: '',
  chipNames: 'exact',

  models: [
    { slug: 'gpt-6-2', label: '6.2' },
    { slug: 'gpt-6', label: '6' },
    { slug: 'gpt-5-6', label: 'GPT-5.6 Sol', subtitle: 'Leaving soon' },
  ],
  efforts: [
    { value: 'none', label: 'Instant' },
    { value: 'standard', label: 'Medium' },
    { value: 'extended', label: 'High' },
    { value: 'max', label: 'Extra High' },
    { value: 'pro', label: 'Pro' },
  ],
  model: 'gpt-6',
  effort: 'none',
  disabledEfforts: [],
  modelBeforeSettling: '',
  pickerOpensOn: 'pointerdown',
  effortControl: 'usual',
  mode: 'chat',

  collapseAbove: 800,
  collapsedLength: 10_240,
  markdownBubbles: true,
  mountedTurns: 6,
  turnsPerLoad: 10,
  loadFormat: 'messages',
  codeBlock: 'pre',
  codeLinesMounted: 66,
  mathMarkup: 'katex',
  editableAnswers: false,
  unitlessAnswers: false,
  messageIds: 'repeated',
  decoyButtons: false,
  stopVanishes: false,
  stopLostOnReload: false,
  keepLocalId: false,
  newChatLandsOn: '',
  bounceOnLoadFailure: false,
  silenceMs: 60_000,
  pollMs: 5000,

  session: 'active',
  challenge: 'none',
  sendFault: 'none',
  cappedModels: [],
  quota: {},
  fullAfter: 0,
  capClearsInSeconds: 3600,
  loadFault: 'none',
  loadsBeforeFault: 0,
  readLimits: { chats: { burst: 5, refillMs: 15_000 }, lists: { burst: 40, refillMs: 1000 }, lockMs: 900_000 },
  loadLags: false,
  uploadFails: false,
  remarksOnDuplicates: false,
  projectFails: false,
  answerModel: '',
  answerStyle: 'plain',
  echo: 'both',
  transport: 'http',
  resume: 'continue',
  deltaLength: 2000,
  chunkBytes: 0,
  pingMs: 15_000,
  delays: {},
  ...featureDefaults,
};
