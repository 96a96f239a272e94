import { randomUUID } from 'node:crypto';
import { connect } from 'amqplib';
import { Redis } from 'ioredis';
import pg from 'pg';
import type { InfrastructureUrls } from '#local-infra';
import { settingsSchema } from '#settings';
import { range } from './bots.js';

export async function query(databaseUrl: string, text: string, values?: unknown[]) {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

export const OWNER = 'ordinary_owner';

/** As managed servers give it. Row-level security binds such a user, and keeps some conditions from using an index. */
export function asOwner(databaseUrl: string) {
  return Object.assign(new URL(databaseUrl), { username: OWNER }).href;
}

/** The superuser's URL of a new database on the same server: an empty one, or a copy of `template`. */
export async function createDatabase(databaseUrl: string, template = 'DEFAULT') {
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  await query(
    databaseUrl,
    `DO $$ BEGIN CREATE ROLE ${OWNER} LOGIN CREATEROLE PASSWORD '${new URL(databaseUrl).password}';
     EXCEPTION WHEN duplicate_object OR unique_violation THEN END $$`,
  );
  await query(databaseUrl, `CREATE DATABASE ${name} OWNER ${OWNER} TEMPLATE ${template}`);
  return Object.assign(new URL(databaseUrl), { pathname: name }).href;
}

export async function withChannel<Result>(
  amqpUrl: string,
  work: (channel: import('amqplib').ConfirmChannel) => Promise<Result>,
) {
  const connection = await connect(amqpUrl);
  try {
    return await work((await connection.createConfirmChannel()).on('error', () => undefined));
  } finally {
    await connection.close();
  }
}

export async function withRedis<Result>(redisUrl: string, work: (redis: Redis) => Promise<Result>) {
  const redis = new Redis(redisUrl);
  try {
    return await work(redis);
  } finally {
    redis.disconnect();
  }
}

/** A broker keeps to one number, so tests that share it use the default. */
export const SHARDS = settingsSchema.shape.RELEVO_SHARDS.parse(undefined);

export const QUEUES = [
  'relevo.accounts',
  'relevo.audit',
  'relevo.dead',
  ...range(SHARDS).flatMap((shard) => [`relevo.events.${shard}`, `relevo.outbound.${shard}`]),
];

/** The same servers, with nothing left from an earlier test. */
export async function cleanSlate(urls: InfrastructureUrls, template?: string): Promise<InfrastructureUrls> {
  await withChannel(urls.amqp, async (channel) => {
    for (const queue of QUEUES) await channel.deleteQueue(queue);
  });
  await withRedis(urls.redis, (redis) => redis.flushall());
  return { ...urls, database: await createDatabase(urls.database, template) };
}
