// Scripts poll `status`, and the grammar and the schemas take longer to load than Node takes to start.
import { BUILD, PROTOCOL_VERSION } from '../../../shared/version.js';
import type { Reply } from '../../../shared/wire/envelope.js';
import type { Result } from '../../../shared/wire/methods.js';
import type { Status } from '../../../shared/wire/status.js';
import { dialBroker } from '../../client/reach-broker.js';
import { locateHome } from '../../home.js';
import { readLines } from '../../read-lines.js';
import { Output } from './terminal/output.js';
import { statusView } from './views/status.js';

/** After that the full command takes over, which can tell a slow broker from a frozen one. */
const PATIENCE_MS = 300;

const REQUESTS = [
  { id: 'hello', method: 'hello', params: { protocol: PROTOCOL_VERSION, build: BUILD } },
  { id: 'status', method: 'status', params: {} },
];

/** Only from a running broker of this very build, whose reply needs no check of its shape. */
async function askRunningBroker(): Promise<Status | undefined> {
  const socket = await dialBroker(locateHome());
  if (!socket) return undefined;
  const lines = await new Promise<string[]>((resolve) => {
    const received: string[] = [];
    readLines(socket, (line) => {
      if (received.push(line.toString()) === REQUESTS.length) socket.destroy();
    });
    socket.setTimeout(PATIENCE_MS, () => socket.destroy());
    socket.once('close', () => resolve(received));
    socket.write(REQUESTS.map((request) => `${JSON.stringify(request)}\n`).join(''));
  });
  const replies = lines.map((line) => JSON.parse(line) as Reply);
  const [hello, status] = REQUESTS.map(({ id }) => {
    const reply = replies.find((each) => each.id === id);
    return reply?.ok ? reply.result : undefined;
  }) as [Result<'hello'>?, Status?];
  return hello?.build === BUILD && hello.protocol === PROTOCOL_VERSION ? status : undefined;
}

/** False if it printed nothing. The full command then starts the broker, or names what is wrong. */
export async function printQuickStatus(args: string[]): Promise<boolean> {
  if (args.filter((word) => word !== '--json').join(' ') !== 'status') return false;
  const current = await askRunningBroker().catch(() => undefined);
  if (!current) return false;
  const output = new Output(args.includes('--json'));
  output.result(current, () => statusView(current, output.stdout.columns));
  return true;
}
