import type { ServerContext } from '@modelcontextprotocol/server';
import { isUnderWay } from '../../../shared/wire/turn.js';
import type { Client, Turn } from '../../index.js';
import { SAFE_WAIT_MS } from './peer.js';

const PROGRESS_EVERY_MS = 2000;

interface Patience {
  deadline: number;
  /** Ends a long wait early, so that an hour does not pass before the user hears that they must sign in. */
  isNews(turn: Turn): boolean;
}

/** Waits for the turn, and reports progress if the caller gave a token for it. */
export async function waitWithProgress(
  client: Client,
  key: string,
  { deadline, isNews }: Patience,
  { mcpReq: request }: ServerContext,
): Promise<Turn> {
  const progressToken = request._meta?.progressToken;
  let [progress, characters, stage] = [0, 0, 'queued'];
  const report = (): void => {
    if (request.signal.aborted || progressToken === undefined) return;
    const message = characters > 0 ? `${stage}, ${characters} characters so far` : stage;
    request
      .notify({ method: 'notifications/progress', params: { progressToken, progress: ++progress, message } })
      .catch((error: Error) => console.error(`tabtether mcp: ${error.message}`));
  };
  const waitOnce = async (): Promise<Turn> => {
    const options = { timeoutMs: Math.max(0, Math.min(SAFE_WAIT_MS, deadline - Date.now())), signal: request.signal };
    if (progressToken === undefined) return client.wait(key, options);
    characters = 0;
    for await (const event of client.stream(key, options)) {
      if (event.type === 'end') return event.turn;
      if (event.type === 'text') characters += event.text.length;
      if (event.type === 'reset') characters = event.text.length;
      if (event.type === 'progress') {
        const { waitingFor, workingOn, state } = event.turn;
        stage = waitingFor ? `waiting for ${waitingFor}` : workingOn ? `working on ${workingOn}` : state;
        report();
      }
    }
    throw new Error('The stream closed without its last event.');
  };
  const ticker = setInterval(report, PROGRESS_EVERY_MS);
  try {
    for (;;) {
      const turn = await waitOnce();
      if (!isUnderWay(turn.state) || Date.now() >= deadline || isNews(turn)) return turn;
    }
  } finally {
    clearInterval(ticker);
  }
}
