import { connect } from 'amqplib';
import { Redis } from 'ioredis';
import pg from 'pg';
import type { ServerName } from '../programs/program.js';

const PROBE_TIMEOUT_MS = 5000;

/** Each logs in and asks for something, since an open port says little. It rejects with the reason. */
export const PROBES: Record<ServerName, (url: string) => Promise<void>> = {
  async rabbitmq(url) {
    const connection = await connect(url, { timeout: PROBE_TIMEOUT_MS });
    connection.on('error', () => {});
    await connection.close();
  },

  postgres: (url) => withPostgres(url, (client) => client.query('SELECT 1')),

  async redis(url) {
    const redis = new Redis(url, {
      lazyConnect: true,
      retryStrategy: null,
      enableReadyCheck: false,
      connectTimeout: PROBE_TIMEOUT_MS,
      commandTimeout: PROBE_TIMEOUT_MS,
      disconnectTimeout: 0,
    });
    // The rejection says only that the connection closed; the event says why.
    let cause: unknown;
    redis.on('error', (error) => (cause ??= error));
    try {
      await redis.connect();
      await redis.exists('relevo:probe');
    } catch (error) {
      throw cause ?? error;
    } finally {
      redis.disconnect();
    }
  },
};

export async function withPostgres(
  url: string,
  work: (client: pg.Client) => Promise<unknown>,
): Promise<void> {
  const client = new pg.Client({
    connectionString: url,
    connectionTimeoutMillis: PROBE_TIMEOUT_MS,
    query_timeout: 6 * PROBE_TIMEOUT_MS,
  });
  client.on('error', () => {});
  try {
    await client.connect();
    await work(client);
  } finally {
    await client.end();
  }
}
