export { checkInstallation } from './check.js';
export type { SetupOptions } from './choose.js';
export { type RemovalResult, removeSetup, type SetupResult, setup } from './install.js';
export { type SignInWait, waitForSignedInTab } from './wait-for-tab.js';
