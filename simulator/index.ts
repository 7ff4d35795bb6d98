export { type Chromium, type ChromiumOptions, confinementFlags, launchChromium, type Tab } from './browser/chromium.js';
export { findChromium, findFirefox } from './browser/find.js';
export { type Firefox, launchFirefox } from './browser/firefox.js';
export type { LaunchOptions } from './browser/process-group.js';
export type { LateImages } from './server/content/images.js';
export { makeImage } from './server/content/png.js';
export type { Research } from './server/content/research.js';
export type { Gate } from './server/gates.js';
export type { Endpoint, SiteAddress } from './server/listener.js';
export type {
  ApiCall,
  Attachment,
  Decision,
  Edit,
  Load,
  LoggedRequest,
  Press,
  SendRequest,
  UserMessage,
} from './server/records.js';
export type { Conversation, ConversationSeed, Project } from './server/store.js';
export type { Responder, Turn, TurnPlan } from './server/turns/turn.js';
export { type Change, defaultSettings, type GateName, type LayoutName, type Settings } from './settings.js';
export { defaultAnswer, type Site, startSimulator } from './site.js';
export { accountIds } from './wire.js';
