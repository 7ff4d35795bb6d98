import { stopBroker } from '../../../client/client.js';
import { runBrokerHere } from '../../../client/reach-broker.js';
import { locateHome } from '../../../home.js';
import type { Output } from '../terminal/output.js';

export async function broker(output: Output, action: 'stop' | undefined): Promise<void> {
  if (action === 'stop') {
    const result = await stopBroker();
    return output.result(result, () => (result.stopped ? 'The broker has stopped.\n' : 'No broker was running.\n'));
  }
  const home = locateHome();
  await runBrokerHere(home);
  const running = { brokerPid: process.pid, socket: home.socket };
  output.result(running, () => `The broker (pid ${process.pid}) listens on ${home.socket}. Ctrl-C ends it.\n`);
}
