import { setTimeout as pause } from 'node:timers/promises';
import { hasCode, TabtetherError } from '../../../../shared/errors.js';
import { relayCommand } from '../../../client/channel.js';
import { stopBroker } from '../../../client/client.js';
import { runBrokerHere } from '../../../client/reach-broker.js';
import { type Home, locateHome } from '../../../home.js';
import { readRecord } from '../../../setup/registration.js';
import type { Output } from '../terminal/output.js';

const RETRY_MS = 1000;

/** A browser or a command may have started a broker first, and a service then takes over when that one ends. */
async function runWhenFree(output: Output, home: Home): Promise<void> {
  const installed = readRecord(home)?.hostScript;
  for (let tries = 0; ; tries++) {
    // Otherwise this process would bring back the earlier build. A service is started again, from the new one.
    if (readRecord(home)?.hostScript !== installed) {
      throw new TabtetherError('version_mismatch', 'Another build was set up while this broker waited.', {
        fix: 'Run the command again.',
      });
    }
    try {
      return await runBrokerHere(home);
    } catch (error) {
      if (!hasCode(error, 'broker_running')) throw error;
      if (tries === 0) output.say('Another broker runs in this home. This one starts when it ends.');
      await pause(RETRY_MS);
    }
  }
}

export async function broker(output: Output, action: 'stop' | undefined, { wait = false } = {}): Promise<void> {
  if (relayCommand()) {
    throw new TabtetherError('invalid_request', 'TABTETHER_VIA is set, so the broker is on another machine.', {
      fix: 'Run this command there.',
    });
  }
  if (action === 'stop') {
    const result = await stopBroker();
    return output.result(result, () => (result.stopped ? 'The broker has stopped.\n' : 'No broker was running.\n'));
  }
  const home = locateHome();
  await (wait ? runWhenFree(output, home) : runBrokerHere(home));
  const running = { brokerPid: process.pid, socket: home.socket };
  output.result(running, () => `The broker (pid ${process.pid}) listens on ${home.socket}. Ctrl-C ends it.\n`);
}
