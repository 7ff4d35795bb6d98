import type { ServerContext } from '@modelcontextprotocol/server';
import type { Client, Turn } from '../../index.js';

const PROGRESS_EVERY_MS = 2000;

/** Waits for the turn until `deadline`, and reports progress if the caller gave a token for it. */
export async function waitWithProgress(
  client: Client,
  key: string,
  deadline: number,
  { mcpReq: request }: ServerContext,
): Promise<Turn> {
  const options = { timeoutMs: Math.max(0, deadline - Date.now()), signal: request.signal };
  const progressToken = request._meta?.progressToken;
  if (progressToken === undefined) return client.wait(key, options);

  let [progress, characters, stage] = [0, 0, 'queued'];
  const report = (): void => {
    if (request.signal.aborted) return;
    const message = characters > 0 ? `${stage}, ${characters} characters so far` : stage;
    request
      .notify({ method: 'notifications/progress', params: { progressToken, progress: ++progress, message } })
      .catch((error: Error) => console.error(`tabtether mcp: ${error.message}`));
  };
  const ticker = setInterval(report, PROGRESS_EVERY_MS);
  try {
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
  } finally {
    clearInterval(ticker);
  }
}
