import pg from 'pg';
import { describe, expect, it, onTestFinished } from 'vitest';
import { range } from '../support/bots.js';
import { until } from '../support/until.js';
import { CHAT_NOT_FOUND, context } from './shared.js';

async function read(feed: string, query: Record<string, string>) {
  return (await context.relevo.api('GET', `/v1/${feed}/feed?${new URLSearchParams(query)}`)).body;
}

/** Follows a feed until it has given `count` records. */
async function follow(feed: string, query: Record<string, string>, count: number) {
  const records = [];
  let { cursor } = query;
  await until(`${feed} has given ${count}`, async () => {
    const page = await read(feed, { ...query, cursor });
    cursor = page.cursor;
    return records.push(...page.data) >= count;
  });
  return records;
}

describe('a feed', () => {
  it('gives each record once and in order, through pages that end within a batch', async () => {
    const bot = await context.relevo.addBot('telegram');
    const { cursor } = await read('events', { bot_id: bot.name });
    bot.inject({ ...CHAT_NOT_FOUND, times: Infinity });
    for (const user of range(40)) bot.say({ user: user + 1, text: 'hi' });

    for (const feed of ['events', 'messages', 'dead-letters']) {
      const records = await follow(feed, { bot_id: bot.name, limit: '3', cursor }, 40);
      expect(records.map(({ chat_id }) => chat_id - 1).sort((a, b) => a - b)).toEqual(range(40));
      const times = records.map(({ ended_at }) => ended_at);
      expect(times).toEqual(times.toSorted((a, b) => a.localeCompare(b)));
      expect((await read(feed, { bot_id: bot.name, limit: '5' })).data).toEqual(records.slice(-5));
      expect((await read(feed, { bot_id: bot.name, chat_id: '7' })).data).toMatchObject([{ chat_id: '7' }]);
    }
    await context.relevo.api('POST', '/v1/dead-letters/discard', { bot_id: bot.name });
  });

  it("does not pass a service's transaction that has yet to commit", async () => {
    const { relevo } = context;
    const bot = await relevo.addBot('telegram');
    const slow = new pg.Client({ connectionString: relevo.env.DATABASE_URL, application_name: 'relevo' });
    await slow.connect();
    onTestFinished(() => slow.end());
    await slow.query('BEGIN; SET LOCAL datestyle = ISO');
    const [{ now: begun }] = (await slow.query('SELECT now()')).rows;
    bot.say({ user: 1, text: 'hi' });
    await until(
      'the reply is sent, and the margin has passed',
      () => bot.sentCount > 0 && Date.now() - begun > 400,
    );

    const page = await read('events', { bot_id: bot.name });
    expect(page.data).toEqual([]);
    expect(Date.parse(page.complete_until)).toBeLessThanOrEqual(begun.getTime());
    await slow.query('COMMIT');
    expect(await follow('events', { bot_id: bot.name, cursor: page.cursor }, 1)).toHaveLength(1);
  });

  it.each([
    ['yesterday', 400],
    ['1.2.3', 400],
    ['9'.repeat(16), 200],
    ['0', 200],
  ])('answers the cursor %s with %i', async (cursor, status) => {
    expect(await context.relevo.api('GET', `/v1/events/feed?cursor=${cursor}`)).toMatchObject({ status });
  });
});
