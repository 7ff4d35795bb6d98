import { runManagedBrowser } from '../../browser/index.js';
import type { Output } from '../terminal/output.js';

interface BrowserFlags {
  browser?: string;
  account?: string;
  headless?: boolean;
}

export async function browser(output: Output, args: string[], flags: BrowserFlags): Promise<void> {
  const result = await runManagedBrowser({
    ...flags,
    args,
    signal: output.interruption(),
    onProgress: (message) => output.say(message),
  });
  output.result(result, () => 'The browser has closed.\n');
}
