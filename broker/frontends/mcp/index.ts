import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { BUILD_VERSION } from '../../../shared/version.js';
import { type Client, type ConnectOptions, connect } from '../../index.js';
import { registerChatTools } from './chat-tools.js';
import { Peer, type PeerSettings } from './peer.js';
import { registerTurnTools } from './turn-tools.js';

const INSTRUCTIONS = `Talks to ChatGPT in the user's own browser. Call ask with a key of your choosing, then wait with \
that key until the turn ends: an answer can take many minutes. One key sends at most once, so repeating a call is \
always safe, and a new key always sends a new message. Do what the "next" field of each result says.`;

/** Serves MCP on standard input and output, and resolves when the input ends. Turns go on without it. */
export async function serveMcp({
  allowSecrets = false,
  ...options
}: ConnectOptions & PeerSettings & { allowSecrets?: boolean } = {}): Promise<void> {
  // Connecting at the first call lets the agent read why a broker does not start.
  let connecting: Promise<Client> | undefined;
  const client = (): Promise<Client> =>
    (connecting ??= connect(options).catch((error: unknown) => {
      connecting = undefined;
      throw error;
    }));

  const served = serveStdio(
    () => {
      const server = new McpServer({ name: 'tabtether', version: BUILD_VERSION }, { instructions: INSTRUCTIONS });
      const peer = new Peer(server, options);
      registerTurnTools(server, client, peer, allowSecrets);
      registerChatTools(server, client, peer);
      return server;
    },
    { onerror: (error) => console.error(`tabtether mcp: ${error.message}`) },
  );
  await new Promise((resolve) => process.stdin.once('end', resolve).once('close', resolve));
  await served.close();
  // A failure to connect has gone to the call that met it.
  await Promise.allSettled([connecting?.then((connected) => connected.close())]);
}
