import { type FeaturePageSettings, type FeatureServerSettings, featureDefaults } from './feature-settings.js';

export type LayoutName =
  'shell-september' | 'shell-october' | 'shell-november' | 'classic-article' | 'classic-section' | 'lite' | 'unknown';

export type Language = 'en' | 'ja' | 'zh' | 'de' | 'pt';
export type Mode = 'chat' | 'work';

export interface ModelChoice {
  slug: string;
  label: string;
  subtitle?: string;
}

export interface EffortChoice {
  /** Sent as `thinking_effort`, except `none`, which is left out. */
  value: string;
  label: string;
}

/** Moments at which the site can be made to wait, for a time or until a test lets go. */
export type GateName =
  | 'document'
  | 'hydration'
  | 'editorWipe'
  | 'draftRestore'
  | 'modelLabel'
  | 'load'
  | 'answerMount'
  | 'preflight'
  | 'turnMount'
  | 'realId'
  | 'listing'
  | 'resume'
  | 'stop'
  | 'upload'
  | 'uploadBusySign'
  | 'toolMenu'
  | 'list'
  | 'menuHandlers'
  | 'chatMenu'
  | 'rename'
  | 'archive'
  | 'title'
  | 'steer'
  | 'research'
  | 'download'
  | 'fileBytes';

/** A page reads these when it loads. */
export interface PageSettings extends FeaturePageSettings {
  layout: LayoutName;
  language: Language;
  rendering: 'always' | 'frames' | 'partialWhenHidden' | 'whenComplete';
  stalePage: boolean;
  dialog: 'none' | 'announcement' | 'rateLimit' | 'expiredSession' | 'subscription' | 'accountPicker' | 'duplicateFile';
  challengeScript: boolean;

  hydrationWipe: boolean;
  writesWiped: number;
  unmarkedForm: boolean;
  renamedSend: boolean;
  ignoreSend: boolean;
  enterSends: boolean;
  steering: boolean;
  preflight: 'onSend' | 'ahead';
  corruptEditor: boolean;
  nbspReadBack: boolean;
  linkWidgets: boolean;
  pasteLimit: number;
  sendLimit: number;
  savedDraft: string;
  chipNames: 'exact' | 'numbered' | 'shortened';

  models: ModelChoice[];
  efforts: EffortChoice[];
  model: string;
  effort: string;
  disabledEfforts: string[];
  modelBeforeSettling: string;
  pickerOpensOn: 'pointerdown' | 'click';
  mode: Mode;

  collapseAbove: number;
  collapsedLength: number;
  markdownBubbles: boolean;
  mountedTurns: number;
  turnsPerLoad: number;
  loadFormat: 'messages' | 'mapping';
  codeBlock: 'code' | 'pre' | 'codemirror';
  codeLinesMounted: number;
  mathMarkup: 'katex' | 'source';
  editableAnswers: boolean;
  unitlessAnswers: boolean;
  messageIds: 'repeated' | 'several' | 'empty';
  decoyButtons: boolean;
  stopVanishes: boolean;
  stopLostOnReload: boolean;
  keepLocalId: boolean;
  newChatLandsOn: string;
  bounceOnLoadFailure: boolean;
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
  session: 'active' | 'expired' | 'signedOut';
  challenge: 'none' | 'page' | 'send';
  sendFault: SendFault;
  cappedModels: string[];
  capClearsInSeconds: number;
  loadFault: 'none' | 'rateLimit' | 'throttled' | 'serverError';
  loadsBeforeFault: number;
  loadLags: boolean;
  uploadFails: boolean;
  /** The page opens a dialog after each upload of bytes that the account has uploaded before. */
  remarksOnDuplicates: boolean;
  /** A project's page, when loaded directly, shows only a button to try again. */
  projectFails: boolean;
  answerModel: string;
  answerStyle: 'plain' | 'dil' | 'merged' | 'noChannel' | 'wholeMessages';
  echo: 'both' | 'delta' | 'input' | 'none';
  transport: 'http' | 'websocket' | 'resume';
  resume: 'continue' | 'replay' | 'tokenless' | 'persisted' | 'unavailable' | 'never';
  deltaLength: number;
  chunkBytes: number;
  pingMs: number;
  delays: Partial<Record<GateName, number>>;
}

export type Settings = PageSettings & ServerSettings;

export const defaultSettings: Readonly<Settings> = {
  layout: 'shell-november',
  language: 'en',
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
  capClearsInSeconds: 3600,
  loadFault: 'none',
  loadsBeforeFault: 0,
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
