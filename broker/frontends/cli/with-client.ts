import { Channel } from '../../client/channel.js';
import { Client } from '../../client/client.js';
import { locateHome } from '../../home.js';

/** The client connects at its first call, so a request that is wrong in itself starts no broker. */
export async function withClient<Value>(use: (client: Client) => Promise<Value>): Promise<Value> {
  const client = new Client(new Channel(locateHome()), {});
  try {
    return await use(client);
  } finally {
    await client.close();
  }
}
