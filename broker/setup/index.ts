export { checkInstallation } from './check.js';
export { checkHost } from './check-host.js';
export type { SetupOptions } from './choose.js';
export { type SetupResult, setup } from './install.js';
export { type RemovalResult, removeSetup } from './remove.js';
export { installServices, type ServiceOptions, uninstallServices } from './service.js';
export { type SignInWait, waitForSignedInTab } from './wait-for-tab.js';
