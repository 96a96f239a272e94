import { describe, expect, it } from 'vitest';
import { raiseTask, SENT_NOTE } from '#contracts';
import { credentialsOf, NO_LIMITS, range } from './support/bots.js';
import { ask, eventsAt, receivedBy } from './support/exchanges.js';
import { useInstallation } from './support/fixture.js';
import { handledBot, replying } from './support/handled-bot.js';
import { Respond } from './support/handler-server.js';
import { ONE_PROCESS } from './support/installation.js';
import { countOf, eraseUser, exported } from './support/privacy.js';
import { accepted, reached } from './support/sends.js';
import { until } from './support/until.js';

const context = useInstallation(ONE_PROCESS);

const user = 42;
const phone = '15550001';
const TEMPLATE = { name: 'hello_world', language: 'en_US' };
const echo = ({ text }) => replying(`re ${text}`);
const linesOf = (entries) => entries.map(({ from, text }) => `${from}: ${text}`);
const turnsOf = (bot) => countOf(context.relevo, 'router.turns', bot.name);

async function pageOf(handler, query = '') {
  const path = `/v1/conversations/${handler.calls[0].event.conversation_id}/transcript?${query}`;
  return (await context.relevo.api('GET', path)).body;
}

describe.concurrent('a transcript', () => {
  it('holds what was said, with ids that lead to each event and delivery, and nothing else', async () => {
    const { relevo } = context;
    const { bot, handler } = await handledBot(relevo, 'telegram', ({ button }) => ({
      replies: button
        ? [{ text: 'x'.repeat(9000) }]
        : [{ typing: true }, { text: 'pick', buttons: [[{ label: 'A', value: 'a' }]] }],
      calls: [{ method: 'getMe' }],
    }));
    await ask(bot, {
      user,
      text: 'see \u0000',
      attachment: { kind: 'document', name: 'a.pdf', bytes: 'pdf' },
    });
    bot.press({ user, value: 'a' });
    await receivedBy(bot, user, 2);

    const [first, second] = await eventsAt(handler, 2);
    const sent = { at: expect.any(String), from: 'bot', message_id: expect.any(String) };
    const { data } = await pageOf(handler);
    expect(data).toEqual([
      {
        at: first.received_at,
        from: 'user',
        text: 'see \u0000',
        attachments: [{ kind: 'document', name: 'a.pdf' }],
        event_id: first.id,
      },
      { ...sent, text: 'pick', buttons: [{ label: 'A' }] },
      expect.objectContaining({ from: 'user', button: 'a', event_id: second.id }),
      { ...sent, text: 'x'.repeat(8192), truncated: true },
    ]);
    await reached(relevo, data[1].message_id, 'sent');
    expect(await turnsOf(bot)).toBe(2);
  });

  it('is paged in either order, also within a turn, for a support key', async () => {
    const { relevo } = context;
    const { bot, handler } = await handledBot(relevo, 'telegram', ({ text }) =>
      replying(`${text}a`, `${text}b`),
    );
    for (const turn of range(4)) await bot.say({ user, text: `${turn}` }).accepted;
    await receivedBy(bot, user, 8);
    const key = await relevo.keyFor(bot.name, ['support']);
    const path = `/v1/conversations/${handler.calls[0].event.conversation_id}/transcript`;
    const walk = async (order: string, cursor = '') => {
      const { body } = await key.api('GET', `${path}?limit=2&order=${order}&cursor=${cursor}`);
      const rest = body.next_cursor ? await walk(order, body.next_cursor) : [];
      return [...body.data.map(({ text }) => text), ...rest];
    };
    const all = range(4).flatMap((turn) => [`${turn}`, `${turn}a`, `${turn}b`]);
    expect(await walk('oldest_first')).toEqual(all);
    expect(await walk('newest_first')).toEqual(all.toReversed());
    expect((await key.api('GET', `${path}?cursor=x`)).body.detail).toContain('next_cursor');
    expect((await key.api('GET', `/v1/conversations/${crypto.randomUUID()}/transcript`)).status).toBe(404);
  });

  it('gives its latest entries to a handler that asks, and to no other', async () => {
    const { relevo } = context;
    const plain = await relevo.handler(echo);
    const { bot, handler } = await handledBot(relevo, 'telegram', echo, {
      routes: [{ when: { text: 'two' }, http: plain.action }],
      route: { history: 3 },
    });
    for (const text of ['one', 'two', 'three']) await bot.say({ user, text }).accepted;
    const [first, last] = await eventsAt(handler, 2);
    expect(first.history).toEqual([]);
    expect(linesOf(last.history)).toEqual(['bot: re one', 'user: two', 'bot: re two']);
    expect(plain.calls[0].event).not.toHaveProperty('history');
  });

  it('has an event that failed, and has it once however often it is replayed', async () => {
    const { relevo } = context;
    const { bot, handler } = await handledBot(relevo, 'telegram', () => new Respond(400), {
      route: { history: 5 },
    });
    bot.say({ user, text: 'help' });
    const retry = async (calls: number) => {
      await eventsAt(handler, calls);
      await until('a letter is retried', async () => {
        const [{ id }] = (await relevo.deadLetters(bot)).slice(-1);
        return (await relevo.api('POST', `/v1/dead-letters/${id}/retry`)).status < 300;
      });
    };
    await retry(1);
    await eventsAt(handler, 2);
    expect(linesOf((await pageOf(handler)).data)).toEqual(['user: help']);
    handler.logic = echo;
    await retry(2);
    await receivedBy(bot, user);
    expect(linesOf((await pageOf(handler)).data)).toEqual(['user: help', 'bot: re help']);
    expect(handler.calls[2].event.history).toEqual([]);
  });

  it('is not kept for a tenant that turns it off', async () => {
    const { relevo } = context;
    const bot = await relevo.addBot('telegram', { tenant: { transcripts: false } });
    await reached(relevo, await accepted(relevo, bot, { chat_id: `${user}`, text: 'news' }), 'sent');
    await ask(bot, { user, text: 'hello' });
    expect(await turnsOf(bot)).toBe(0);
  });

  it("loses turns by the tenant's period", async () => {
    const { relevo } = context;
    const { bot, handler } = await handledBot(relevo, 'telegram', echo);
    await ask(bot, { user, text: 'old' });
    await relevo.sql("UPDATE router.turns SET ended_at = now() - interval '3 days' WHERE tenant_id = $1", [
      bot.name,
    ]);
    await ask(bot, { user, text: 'new' });
    await relevo.apply({
      tenants: [{ id: bot.name, retention: { transcripts_days: 2 } }],
      bots: [{ ...credentialsOf(bot), tenant: bot.name, limits: NO_LIMITS }],
    });
    await until('the old turn is gone', async () => (await turnsOf(bot)) < 2);
    expect(linesOf((await pageOf(handler)).data)).toEqual(['user: new', 'bot: re new']);
  });

  it('keeps from a shared conversation what only one member saw', async () => {
    const { bot, handler } = await handledBot(
      context.relevo,
      'discord',
      ({ type }) => ({
        replies:
          type === 'button'
            ? [{ text: 'for you, edited', edit: true }, { text: 'shared' }]
            : [
                { text: 'for all' },
                { text: 'for you too', native: { discord: { flags: 64 } } },
                { text: 'for you', ephemeral: true, buttons: [[{ label: 'Share', value: 'secret' }]] },
              ],
      }),
      { bot: { group_conversations: 'shared' } },
    );
    bot.say({ user, group: '4002', text: '/hello' });
    await until('the button is shown', () => bot.sent.some(({ text }) => text === 'for you'));
    bot.press({ user, group: '4002', value: 'secret' });
    await until('both turns are recorded', async () => (await turnsOf(bot)) === 2);
    expect(linesOf((await pageOf(handler)).data)).toEqual(['user: /hello', 'bot: for all', 'bot: shared']);
  });

  it('keeps from it an ephemeral message that was sent through the API', async () => {
    const { relevo } = context;
    const { bot, handler } = await handledBot(relevo, 'telegram', echo, {
      bot: { group_conversations: 'shared' },
    });
    await ask(bot, { user, group: '-4003', text: 'hi' });
    const native = { telegram: { ephemeral_message_parameters: { receiver_user_id: Number(user) } } };
    await accepted(relevo, bot, { chat_id: '-4003', text: 'for you', native });
    await accepted(relevo, bot, { chat_id: '-4003', text: 'for all' });
    const lines = async () => linesOf((await pageOf(handler)).data);
    await until('the last is recorded', async () => (await lines()).includes('bot: for all'));
    expect(await lines()).toEqual(['user: hi', 'bot: re hi', 'bot: for all']);
  });

  it("exports and erases one member's turns in a shared group, and leaves the others'", async () => {
    const { relevo } = context;
    const { bot, handler } = await handledBot(relevo, 'telegram', echo, {
      bot: { group_conversations: 'shared' },
    });
    await ask(bot, { user: 7001, name: 'Ana', group: '-4001', text: 'quokka' });
    await ask(bot, { user: 7002, name: 'Bo', group: '-4001', text: 'numbat' });
    await ask(bot, { user: 7001, text: 'in private' });

    const { lines } = await exported(relevo, '--tenant', bot.name, '--bot', bot.name, '--user', '7001');
    const turns = JSON.stringify(lines.filter(({ table }) => table === 'turns'));
    expect(['quokka', 'in private', 'numbat'].filter((word) => turns.includes(word))).toEqual([
      'quokka',
      'in private',
    ]);
    await eraseUser(relevo, { id: bot.name }, bot, '7001');
    expect((await pageOf(handler)).data).toMatchObject([
      { from: 'user', text: 'numbat', author: 'Bo', user_id: '7002' },
      { from: 'bot', text: 're numbat' },
    ]);
    expect(await turnsOf(bot)).toBe(1);
  });
});

describe.concurrent('a message that is not a reply', () => {
  async function tell(bot, message: object) {
    const before = await turnsOf(bot);
    const id = await accepted(context.relevo, bot, message);
    await until('it is recorded', async () => (await turnsOf(bot)) > before);
    return id;
  }

  it('is in the history of the answer to it, and is no event', async () => {
    const { relevo } = context;
    const { bot, handler } = await handledBot(relevo, 'telegram', echo, { route: { history: 5 } });
    const message_id = await tell(bot, { chat_id: `${user}`, text: 'Coming?' });
    await ask(bot, { user, text: 'yes' });
    expect(handler.calls[0].event.history).toEqual([
      { at: expect.any(String), from: 'bot', text: 'Coming?', message_id },
    ]);
    expect(await countOf(relevo, 'router.inbox', bot.name)).toBe(1);
  });

  it.each([
    ['has not written yet', []],
    ['is known by a user id', ['user: hello', 'bot: re hello']],
  ])('follows a phone number to a WhatsApp user who %s', async (_, earlier) => {
    const { relevo } = context;
    const { bot, handler } = await handledBot(relevo, 'whatsapp', echo, { route: { history: 5 } });
    bot.templates.add({ name: TEMPLATE.name });
    if (earlier.length > 0) await ask(bot, { user: phone, text: 'hello' });
    await tell(bot, { chat_id: `+${phone}`, template: TEMPLATE });
    await ask(bot, { user: phone, text: 'yes' });
    const { event } = handler.callsWith('yes')[0];
    expect(event.chat?.id).not.toBe(phone);
    expect(linesOf(event.history)).toEqual([...earlier, 'bot: [hello_world]']);
  });

  it('is recorded when it is sent, not when a handler schedules it', async () => {
    const { bot, handler } = await handledBot(context.relevo, 'telegram', () => ({
      replies: [
        { text: 'now' },
        { text: 'never', send_at: new Date(Date.now() + 3_600_000).toISOString() },
        { text: 'soon', send_at: new Date(Date.now() + 5000).toISOString(), key: 'soon' },
      ],
    }));
    await ask(bot, { user, text: 'remind me' });
    await until('the reminder is recorded', async () => (await turnsOf(bot)) === 2);
    expect(linesOf((await pageOf(handler)).data)).toEqual(['user: remind me', 'bot: now', 'bot: soon']);
  });

  it('reaches the conversation of a Discord direct channel', async () => {
    const { bot, handler } = await handledBot(context.relevo, 'discord', echo);
    await ask(bot, { user, text: '/hello' });
    await tell(bot, { chat_id: handler.calls[0].event.chat?.id, text: 'news' });
    expect(linesOf((await pageOf(handler)).data)).toEqual(['user: /hello', 'bot: re /hello', 'bot: news']);
  });

  it('goes with its conversation, though it is newer', async () => {
    const { relevo } = context;
    const { bot } = await handledBot(relevo, 'telegram', echo);
    await ask(bot, { user, text: 'hello' });
    await tell(bot, { chat_id: `${user}`, text: 'news' });
    await relevo.sql(
      "UPDATE router.conversations SET last_event_at = now() - interval '3 days' WHERE tenant_id = $1",
      [bot.name],
    );
    await relevo.apply({
      tenants: [{ id: bot.name, retention: { conversations_days: 2 } }],
      bots: [{ ...credentialsOf(bot), tenant: bot.name, limits: NO_LIMITS }],
    });
    await until(
      'it has expired',
      async () => (await countOf(relevo, 'router.conversations', bot.name)) === 0,
    );
    expect(await turnsOf(bot)).toBe(0);
  });

  it('is left out if it is a broadcast', async () => {
    const { relevo } = context;
    const { bot, handler } = await handledBot(relevo, 'telegram', echo);
    await ask(bot, { user, text: 'hello' });
    const broadcast = {
      tenant_id: bot.name,
      bot_id: bot.name,
      chat_ids: [`${user}`],
      message: { text: 'sale' },
    };
    expect((await relevo.api('POST', '/v1/broadcasts', broadcast)).status).toBeLessThan(300);
    await receivedBy(bot, user, 2);
    await tell(bot, { chat_id: `${user}`, text: 'after' });
    expect(linesOf((await pageOf(handler)).data)).toEqual(['user: hello', 'bot: re hello', 'bot: after']);
  });

  it('is recorded once, however often the broker repeats the news of it', async () => {
    const { relevo } = context;
    const { bot, handler } = await handledBot(relevo, 'telegram', echo);
    await ask(bot, { user, text: 'hello' });
    const { event } = handler.calls[0];
    const noteOf = (text: string) =>
      raiseTask(
        event,
        { id: crypto.randomUUID(), span: { traceId: event.trace_id } },
        { name: SENT_NOTE, data: { entry: { at: event.received_at, from: 'bot', text } } },
      ).parcel;
    const publish = (...parcels: object[]) =>
      relevo.sql(
        `INSERT INTO router.outbox (shard, exchange, lane, tenant_id, parcel)
         SELECT 0, 'relevo.events', $1, $2, unnest($3::text[])`,
        [event.conversation_id, bot.name, parcels.map((parcel) => JSON.stringify(parcel))],
      );
    const news = noteOf('news');
    await publish(news, news);
    await until('it is recorded', async () => (await turnsOf(bot)) > 1);
    await publish(news, noteOf('last'));
    await until('the last is recorded', async () => (await pageOf(handler)).data.at(-1).text === 'last');
    expect(linesOf((await pageOf(handler)).data).slice(2)).toEqual(['bot: news', 'bot: last']);
  });

  it('is erased with a subscriber who never wrote, when it answers an event of their subscription', async () => {
    const { relevo } = context;
    const bot = await relevo.addBot('whatsapp', {
      routes: [{ when: { type: 'subscription' }, reply: { text: 'Welcome' } }],
    });
    const subscription = { tenant_id: bot.name, bot_id: bot.name, topic: 'news', user_id: '15550009' };
    expect((await relevo.api('POST', '/v1/subscriptions', subscription)).status).toBeLessThan(300);
    await until('the welcome is recorded', () => turnsOf(bot));
    await eraseUser(relevo, { id: bot.name }, bot, subscription.user_id);
    expect(await turnsOf(bot)).toBe(0);
  });

  it('is erased with a user who never answered', async () => {
    const { relevo } = context;
    const bot = await relevo.addBot('telegram');
    await tell(bot, { chat_id: '7003', text: 'news' });
    await eraseUser(relevo, { id: bot.name }, bot, '7003');
    expect(await turnsOf(bot)).toBe(0);
  });
});

it('removes the turns that are older than RELEVO_KEEP_TRANSCRIPTS', async () => {
  const { relevo } = context;
  const { bot, handler } = await handledBot(relevo, 'telegram', echo);
  for (const text of ['old', 'new']) await ask(bot, { user, text });
  await relevo.sql("UPDATE router.turns SET ended_at = now() - interval '2 hours' WHERE event_id = $1", [
    handler.calls[0].event.id,
  ]);
  const [process] = relevo.processes;
  await process.stop();
  process.env.RELEVO_KEEP_TRANSCRIPTS = '1h';
  await process.launch().ready();
  await until('the old turn is gone', async () => (await turnsOf(bot)) < 2);
  expect(linesOf((await pageOf(handler)).data)).toEqual(['user: new', 'bot: re new']);
});
