import { expect, it } from 'vitest';
import { LIMITS, MIB } from '#contracts';
import type { WhatsAppApp } from '../apps/simulator/src/index.js';
import { range } from './support/bots.js';
import { eventsAt, receivedBy } from './support/exchanges.js';
import { useInstallation } from './support/fixture.js';
import { handledBot } from './support/handled-bot.js';
import { Respond } from './support/handler-server.js';
import { ONE_PROCESS } from './support/installation.js';
import { telegramMessage } from './support/payloads.js';
import { until } from './support/until.js';

const context = useInstallation(ONE_PROCESS);

const user = 15550001;

async function read(path: string) {
  const { status, body } = await context.relevo.api('GET', `/v1/dead-letters${path}`);
  if (status !== 200) throw new Error(body.detail);
  return body;
}

const textsOf = ({ data }) => data.map(({ payload }) => payload.text);

it('takes a 3 MB WhatsApp batch', async () => {
  const routes = [{ reply: { text: '{{command.name}}' } }];
  const app = await context.relevo.addBot<WhatsAppApp>('whatsapp', {
    routes,
    simulator: { statuses: false },
  });
  const batch = app.sayAll(
    range(800).map((index) => ({ user: user + (index % 100), text: `/n${index} ${'x'.repeat(3900)}` })),
  );
  expect(JSON.stringify(batch.payload).length).toBeGreaterThan(3 * MIB);
  expect(await batch.accepted).toMatchObject({ status: 200 });

  for (const chat of range(100))
    expect(await receivedBy(app, user + chat, 8)).toEqual(range(8).map((round) => `n${round * 100 + chat}`));
});

it('takes one update of exactly 4 MiB', async () => {
  const { bot, handler } = await handledBot(context.relevo, 'telegram', () => undefined);
  const update = telegramMessage(bot, user, { text: '/big ' });
  const padding = 'x'.repeat(4 * MIB - JSON.stringify(update).length);
  expect(await bot.post(JSON.stringify(update).replace('/big ', `/big ${padding}`)).accepted).toMatchObject({
    status: 200,
  });
  expect((await eventsAt(handler))[0].command?.args.length).toBe(padding.length);
});

it('ends a page of dead letters early when they are large, and leaves none out', async () => {
  const { relevo } = context;
  const { cursor } = await read('/feed?limit=1');
  const { bot } = await handledBot(relevo, 'telegram', () => new Respond(400));
  for (const text of ['a', 'b', 'c']) bot.say({ user, text });
  await relevo.deadLetters(bot, 3);
  await relevo.sql(`UPDATE dlq_inspector.dead_letters SET letter = letter || repeat(' ', $1)`, [
    LIMITS.deadLetterPageBytes / 2,
  ]);

  const first = await read('');
  const second = await read(`?cursor=${first.next_cursor}`);
  expect([textsOf(first), textsOf(second)]).toEqual([['c', 'b'], ['a']]);
  expect(second.next_cursor).toBeNull();

  const pages = [{ cursor, data: [] }];
  await until('the feed has shown them all', async () => {
    pages.push(await read(`/feed?cursor=${pages.at(-1).cursor}`));
    return pages.flatMap(({ data }) => data).length >= 3;
  });
  expect(Math.max(...pages.map(({ data }) => data.length))).toBeLessThan(3);
  expect(new Set(pages.flatMap(({ data }) => data.map(({ id }) => id))).size).toBe(3);
  const discarded = await relevo.api('POST', '/v1/dead-letters/discard', { bot_id: bot.name, limit: 3 });
  expect(discarded.body).toMatchObject({ done: 3, next_cursor: null });
});
