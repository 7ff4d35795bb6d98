import { TabtetherError } from '../../../../shared/errors.js';
import { installServices, type ServiceOptions, uninstallServices } from '../../../setup/index.js';
import type { Output } from '../terminal/output.js';

export async function service(output: Output, action: 'install' | 'uninstall', options: ServiceOptions): Promise<void> {
  const { browser, account, headless, args = [] } = options;
  const isAboutBrowser = browser !== undefined || account !== undefined || headless === true || args.length > 0;
  if (action === 'uninstall') {
    if (isAboutBrowser) throw new TabtetherError('invalid_request', '`service uninstall` takes no options.');
    const { removed } = uninstallServices();
    return output.result({ removed }, () =>
      removed.length > 0 ? removed.map((file) => `Removed ${file}\n`) : 'No service was installed.\n',
    );
  }
  const result = await installServices({ ...options, browser: browser ?? (isAboutBrowser || undefined) });
  output.result(result, () => [
    result.installed.map((file) => `Installed and started ${file}\n`),
    result.notes.map((note) => `${note}\n`),
  ]);
}
