import { TabtetherError } from '../../../shared/errors.js';
import { findLaunchableChromium } from '../../setup/find-chromium.js';
import { type DemoResult, playScenes, type Say } from './scenes.js';
import { onStage } from './stage.js';

export type { DemoResult };

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const INTRODUCTION = [
  'This demo runs against a simulator of chatgpt.com on this computer, with scripted answers.',
  'It uses no account and no network. The browser, the extension and the broker are the real ones.',
];

/** `npm start` is run in a checkout, where the command is not on PATH. */
function nextSteps(command = process.env.npm_command ? 'npx tabtether' : 'tabtether'): string[] {
  return [
    '\nThat was the simulator, and nothing of it is left. To use your own ChatGPT:',
    `  1. ${command} setup`,
    '  2. In chrome://extensions, turn on Developer mode, click Load unpacked and choose the folder that setup printed.',
    `  3. ${command} ask "Say hello"    (signed in to chatgpt.com in that browser)`,
  ];
}

/** Shows the main job and the recovery from a killed browser, on the simulator. `say` gets each piece of the story. */
export async function runDemo({ say }: { say: Say }): Promise<DemoResult> {
  if (process.platform === 'win32') {
    // The one registry key would lead the person's own signed-in browser to the demo's broker too.
    throw new TabtetherError(
      'platform_unsupported',
      'On Windows, a browser cannot have a native host for one profile alone, which the demo needs.',
      {
        fix: 'Run the demo in WSL, or run `tabtether setup` and then `tabtether doctor --send`.',
      },
    );
  }
  const executable = await findLaunchableChromium();
  const interruption = new AbortController();
  const { signal } = interruption;
  const interrupt = () =>
    interruption.abort(new TabtetherError('cancelled', 'The demo was interrupted.', { fix: 'Run it again.' }));
  for (const name of SIGNALS) process.on(name, interrupt);
  try {
    for (const line of INTRODUCTION) say(line);
    const result = await onStage(executable, (stage) => playScenes(stage, say, signal));
    for (const line of nextSteps()) say(line);
    return result;
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    for (const name of SIGNALS) process.off(name, interrupt);
  }
}
