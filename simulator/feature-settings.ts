// Settings for what lies beyond a plain turn. docs/simulator.md says what each does.

export type ToolName = 'search' | 'image' | 'research' | 'study';

/** A page reads these when it loads. */
export interface FeaturePageSettings {
  /** Who is signed in; empty for the endpoint's own account. The server reads it too. */
  account: string;
  workspace: string;
  accountIds: boolean;
  dialogIds: boolean;
  dialogTitle: string;
  refusedPrompt: 'stays' | 'threadVanishes' | 'returnsToEditor';
  apps: string[];
  missingTools: ToolName[];
  toolIgnored: 'no' | 'byMenu' | 'byRequest' | 'byModel';
  hintsLoad: 'onOpen' | 'atLoad' | 'never';
  trustedToolClicks: boolean;
  sidebar: 'open' | 'collapsed' | 'narrow';
  listPageSize: number;
  listLoad: 'atLoad' | 'whenShown' | 'inDocument';
  rowLinks: boolean;
  rowsRecycled: boolean;
  missingMenuItems: ('Rename' | 'Archive')[];
  headerMenu: boolean;
  temporaryChats: 'offered' | 'stripped' | 'ignored';
  temporarySign: boolean;
  steerStyle: 'quiet' | 'echoed';
  lateSteer: 'sent' | 'dropped';
  disabledModels: string[];
  limitView: boolean;
  pickerTakesBack: boolean | number;
  remembersPicks: boolean;
  missingEfforts: Record<string, string[]>;
  choiceMarkup: 'roots' | 'options';
  fileClick: 'download' | 'preview' | 'dialog';
  savesBy: 'link' | 'blob' | 'window';
  mediaWhenHidden: boolean;
}

/** The server reads these at each request. */
export interface FeatureServerSettings {
  earlierPages: 'newAccount' | 'oldAccount' | 'expired';
  expiredCodeIn: 'detail' | 'error';
  messageLimit: number;
  stopFault: 'none' | 'serverError' | 'ignored';
  listFault: 'none' | 'rateLimit' | 'serverError';
  listsBeforeFault: number;
  editFault: 'none' | 'serverError' | 'ignored' | 'lostAfterStore';
  downloadFault: 'none' | 'expired' | 'serverError' | 'cut';
  downloadDetails: boolean;
  signedAddresses: 'absolute' | 'relative';
}

export const featureDefaults: FeaturePageSettings & FeatureServerSettings = {
  account: '',
  workspace: '',
  accountIds: true,
  dialogIds: true,
  dialogTitle: '',
  refusedPrompt: 'stays',
  earlierPages: 'newAccount',
  expiredCodeIn: 'detail',
  messageLimit: 0,
  stopFault: 'none',

  apps: [],
  missingTools: [],
  toolIgnored: 'no',
  hintsLoad: 'onOpen',
  trustedToolClicks: false,

  sidebar: 'open',
  listPageSize: 28,
  listLoad: 'atLoad',
  rowLinks: true,
  rowsRecycled: false,
  missingMenuItems: [],
  headerMenu: true,
  listFault: 'none',
  listsBeforeFault: 0,
  editFault: 'none',
  temporaryChats: 'offered',
  temporarySign: true,
  steerStyle: 'quiet',
  lateSteer: 'sent',
  disabledModels: [],
  limitView: false,
  pickerTakesBack: false,
  remembersPicks: false,
  missingEfforts: {},

  choiceMarkup: 'roots',
  fileClick: 'download',
  savesBy: 'link',
  mediaWhenHidden: true,
  downloadFault: 'none',
  downloadDetails: true,
  signedAddresses: 'absolute',
};
