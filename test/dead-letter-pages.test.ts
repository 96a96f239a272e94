import { expect, it } from 'vitest';
import { LIMITS } from '#contracts';
import { useInstallation } from './support/fixture.js';
import { handledBot } from './support/handled-bot.js';
import { Respond } from './support/handler-server.js';
import { ONE_PROCESS } from './support/installation.js';
import { until } from './support/until.js';

const context = useInstallation(ONE_PROCESS);

async function read(path: string) {
  const { status, body } = await context.relevo.api('GET', `/v1/dead-letters${path}`);
  if (status !== 200) throw new Error(body.detail);
  return body;
}

const textsOf = ({ data }) => data.map(({ payload }) => payload.text);

it('ends a page early when its letters are large, and leaves none out', async () => {
  const { relevo } = context;
  const { cursor } = await read('/feed?limit=1');
  const { bot } = await handledBot(relevo, 'telegram', () => new Respond(400));
  for (const text of ['a', 'b', 'c']) bot.say({ user: 1, text });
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
