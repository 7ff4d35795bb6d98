// Settings for what lies beyond a plain turn.

export type ToolName = 'search' | 'image' | 'research' | 'study';

/** A page reads these when it loads. */
export interface FeaturePageSettings {
  /** Who is signed in; empty for the endpoint's own account. The server reads it too. */
  account: string;
  /** Accounts with the same name here share `data-theme-account-id`. */
  workspace: string;
  /** Shell's `html` element has the user's and the account's id. Other layouts never do. */
  accountIds: boolean;
  /** Dialogs have an id and a test id. Shell's rate limit never has. */
  dialogIds: boolean;
  /** A heading to show in place of the dialog's own. */
  dialogTitle: string;
  /** A bubble that `stays` has a Retry, which posts the same message id again. `returnsToEditor` is a guess. */
  refusedPrompt: 'stays' | 'threadVanishes' | 'returnsToEditor';
  /** Names for the + menu, such as `Tracker`. */
  apps: string[];
  missingTools: ToolName[];
  /** `byMenu`: the click gives no pill. `byRequest`: no hint is sent. `byModel`: the answer is an ordinary one. */
  toolIgnored: 'no' | 'byMenu' | 'byRequest' | 'byModel';
  /** When the page asks for the rows of the + menu. */
  hintsLoad: 'onOpen' | 'atLoad' | 'never';
  /** Rows of the + menu ignore scripted clicks, as was reported of Classic. */
  trustedToolClicks: boolean;
  /** `narrow` puts a hidden copy of the list first. */
  sidebar: 'open' | 'collapsed' | 'narrow';
  listPageSize: number;
  /** `whenShown` makes no request while the sidebar is collapsed. `inDocument` makes none for the first page. */
  listLoad: 'atLoad' | 'whenShown' | 'inDocument';
  /** Without it, Shell's rows have no `a`. */
  rowLinks: boolean;
  /** A row's element and open menu stay in their place when the order changes, and are then another chat's. */
  rowsRecycled: boolean;
  missingMenuItems: ('Rename' | 'Archive')[];
  headerMenu: boolean;
  /** The last two give a lasting chat, with the query taken out of the address or left in. Both are guesses. */
  temporaryChats: 'offered' | 'stripped' | 'ignored';
  /** A temporary chat's header says so. A guess. */
  temporarySign: boolean;
  /** `echoed` follows the reports: the stream repeats the message, and Classic takes only Enter. `quiet` only stores it. */
  steerStyle: 'quiet' | 'echoed';
  /** What the page does with a steer that the server rejects because the turn has ended. */
  lateSteer: 'sent' | 'dropped';
  disabledModels: string[];
  /** The picker opens on the models, with the `disabledEfforts` among them, and its slider is disabled. */
  limitView: boolean;
  /** The picker undoes a choice as it closes. A number undoes that many. */
  pickerTakesBack: boolean | number;
  /** A choice is the default of later pages at once, and not only at a send. A guess. */
  remembersPicks: boolean;
  /** By model, the efforts that it lacks. */
  missingEfforts: Record<string, string[]>;
  /** `options` shows one of two answers at a time, and `roots` both. */
  choiceMarkup: 'roots' | 'options';
  /** A `preview` panel or a `dialog` has a Download button of its own. */
  fileClick: 'download' | 'preview' | 'dialog';
  /** The page clicks a detached `link`, or one to a `blob` that it revokes at once, or opens a `window`. Guesses. */
  savesBy: 'link' | 'blob' | 'window';
  /** Without it, a hidden tab draws no image and no control of a file. */
  mediaWhenHidden: boolean;
}

/** The server reads these at each request. */
export interface FeatureServerSettings {
  /** Where the requests of a page go that loaded under another account. A guess. */
  earlierPages: 'newAccount' | 'oldAccount' | 'expired';
  /** The field in which a 401 has `token_expired`. */
  expiredCodeIn: 'detail' | 'error';
  /** A longer send gets 413. 0 is no limit. */
  messageLimit: number;
  /** With either fault, the turn goes on. */
  stopFault: 'none' | 'serverError' | 'ignored';
  /** After `listsBeforeFault` good requests. */
  listFault: 'none' | 'rateLimit' | 'serverError';
  listsBeforeFault: number;
  /** For a rename or archive. `ignored` reports success and stores nothing. */
  editFault: 'none' | 'serverError' | 'ignored' | 'lostAfterStore';
  /** `cut` breaks the bytes off half way. */
  downloadFault: 'none' | 'expired' | 'serverError' | 'cut';
  /** Without it, a file's name, size and type are null. */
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
