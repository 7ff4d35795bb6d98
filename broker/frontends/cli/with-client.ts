import { type Client, connect } from '../../client/client.js';

export async function withClient<Value>(use: (client: Client) => Promise<Value>): Promise<Value> {
  const client = await connect();
  try {
    return await use(client);
  } finally {
    await client.close();
  }
}
