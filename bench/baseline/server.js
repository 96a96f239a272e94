// What a good engineer would build instead of Relevo: dedupe in Redis, a queue in, a handler, a limited queue out.
import { Agent } from 'node:http';
import { Queue, Worker } from 'bullmq';
import Fastify from 'fastify';
import { Bot } from 'grammy';
import { Redis } from 'ioredis';
import pg from 'pg';

const { PORT, REDIS_URL, DATABASE_URL, TELEGRAM_API_ROOT, BOTS } = process.env;
const CONCURRENCY = 100;

const connect = () => new Redis(REDIS_URL, { maxRetriesPerRequest: null, enableAutoPipelining: true });
const redis = connect();
const database = new pg.Pool({ connectionString: DATABASE_URL, max: 10 });
await database.query(`CREATE TABLE IF NOT EXISTS chats (
  bot_id text, chat_id bigint, name text, last_seen timestamptz, PRIMARY KEY (bot_id, chat_id))`);

const defaultJobOptions = {
  attempts: 8,
  backoff: { type: 'exponential', delay: 500 },
  removeOnComplete: true,
};
const inbound = new Queue('inbound', { connection: redis, defaultJobOptions });
const outbound = new Queue('outbound', { connection: redis, defaultJobOptions });

const client = { apiRoot: TELEGRAM_API_ROOT, baseFetchConfig: { agent: new Agent({ keepAlive: true }) } };
const bots = new Map();
for (const { id, token, webhook_secret } of JSON.parse(BOTS)) {
  const bot = new Bot(token, { client });
  bot.on('message:text', async ({ chat, from, message }) => {
    await database.query({
      name: 'upsert',
      text: `INSERT INTO chats VALUES ($1, $2, $3, now())
             ON CONFLICT (bot_id, chat_id) DO UPDATE SET name = $3, last_seen = now()`,
      values: [id, chat.id, from.first_name],
    });
    await outbound.add('send', { id, chatId: chat.id, text: `echo ${message.text}` });
  });
  await bot.init();
  bots.set(id, { bot, secret: webhook_secret });
}

new Worker('inbound', ({ data }) => bots.get(data.id).bot.handleUpdate(data.update), {
  connection: connect(),
  concurrency: CONCURRENCY,
});
new Worker(
  'outbound',
  async ({ data }) => {
    await bots.get(data.id).bot.api.sendMessage(data.chatId, data.text);
  },
  {
    connection: connect(),
    concurrency: CONCURRENCY,
    limiter: { max: 1_000_000, duration: 1000 },
  },
);

const server = Fastify();
server.post('/webhooks/telegram/:id', async ({ params: { id }, headers, body: update }, reply) => {
  if (bots.get(id)?.secret !== headers['x-telegram-bot-api-secret-token']) return reply.status(401).send();
  if (await redis.set(`seen:${id}:${update.update_id}`, 1, 'EX', 86_400, 'NX'))
    await inbound.add('update', { id, update });
  return reply.send();
});
await server.listen({ host: '127.0.0.1', port: Number(PORT) });
