import { Channel, relayCommand } from '../../client/channel.js';
import { Client } from '../../client/client.js';
import { locateHome } from '../../home.js';

/** The client connects at its first call, so a request that is wrong in itself starts no broker. */
export async function withClient<Value>(use: (client: Client) => Promise<Value>): Promise<Value> {
  const onOutage = (): void =>
    console.error('The link to the broker is down. Turns go on, and it is being made again.');
  const client = new Client(new Channel(locateHome(), { via: relayCommand(), onOutage }), {});
  try {
    return await use(client);
  } finally {
    await client.close();
  }
}
