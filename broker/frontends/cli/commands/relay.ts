import { BUILD, PROTOCOL_VERSION } from '../../../../shared/version.js';
import { reachBroker } from '../../../client/reach-broker.js';
import { locateHome } from '../../../home.js';

/** Joins standard input and output to this machine's broker, until either side ends. */
export async function relay(): Promise<void> {
  const socket = await reachBroker(locateHome());
  // Said here and not left to the client, so that whoever has only the relay cannot have this machine's files read.
  const hello = { id: 'relay', method: 'hello', params: { protocol: PROTOCOL_VERSION, build: BUILD, remote: true } };
  socket.write(`${JSON.stringify(hello)}\n`);
  socket.once('data', function passOn(bytes: Buffer) {
    const endOfReply = bytes.indexOf('\n');
    if (endOfReply === -1) return void socket.once('data', passOn);
    process.stdout.write(bytes.subarray(endOfReply + 1));
    process.stdin.pipe(socket).pipe(process.stdout, { end: false });
  });
  process.stdout.on('error', () => socket.destroy());
  await new Promise((resolve) => socket.once('close', resolve));
  process.stdin.destroy();
}
