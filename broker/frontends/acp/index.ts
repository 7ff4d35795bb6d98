import { mkdirSync } from 'node:fs';
import { Readable, Writable } from 'node:stream';
import { ndJsonStream } from '@agentclientprotocol/sdk';
import { locateHome } from '../../home.js';
import { type ConnectOptions, connect } from '../../index.js';
import { createAgent } from './agent.js';

/** Serves ACP on standard input and output, and resolves when the input ends. Turns go on without it. */
export async function serveAcp({
  allowSecrets = false,
  ...options
}: ConnectOptions & { allowSecrets?: boolean } = {}): Promise<void> {
  const client = await connect(options);
  // A remote client's home has had no broker to make it.
  mkdirSync(locateHome(options.home).dir, { recursive: true, mode: 0o700 });
  const stream = ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin));
  await createAgent(client, locateHome(options.home).dir, allowSecrets).connect(stream).closed;
  await client.close();
}
