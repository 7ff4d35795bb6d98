import { runManagedBrowser } from '../../browser/index.js';
import { openForSignIn } from '../../browser/sign-in.js';
import type { Output } from '../terminal/output.js';

interface BrowserFlags {
  browser?: string;
  account?: string;
  headless?: boolean;
  signIn?: boolean;
}

export async function browser(output: Output, args: string[], flags: BrowserFlags): Promise<void> {
  const options = {
    ...flags,
    args,
    signal: output.interruption(),
    onProgress: (message: string) => output.say(message),
  };
  if (flags.signIn) {
    const next = 'The browser has closed. Run the same command without --sign-in to use this profile.\n';
    return output.result(await openForSignIn(options), () => next);
  }
  output.result(await runManagedBrowser(options), () => 'The browser has closed.\n');
}
