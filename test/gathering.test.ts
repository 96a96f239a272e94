import { describe, expect, it } from 'vitest';
import { range } from './support/bots.js';
import { eventsAt, receivedBy } from './support/exchanges.js';
import { useInstallation } from './support/fixture.js';
import { handledBot, replying } from './support/handled-bot.js';
import { type Logic, Respond } from './support/handler-server.js';
import { ONE_PROCESS } from './support/installation.js';
import { latch } from './support/latch.js';
import { answerLate, eventReaches, handed } from './support/late-answers.js';
import { modelBot } from './support/model-bot.js';
import { telegramMessage } from './support/payloads.js';
import { countOf, exported } from './support/privacy.js';
import { startWorker } from './support/queue-worker.js';
import { until } from './support/until.js';

const context = useInstallation(ONE_PROCESS);

const user = 15550001;

/** Longer than any test, so that only a count or another kind of event ends a gathering. */
const ENDLESS = { quiet_ms: 30_000 };

const echoing: Logic = ({ text = '' }) => replying(text.replaceAll('\n', '+'));

async function gatheringBot(gather: object, logic = echoing, options = {}) {
  const held = latch();
  const gated: Logic = (event) => (event.text === '/hold' ? held.opened : logic(event));
  const { bot, handler } = await handledBot(context.relevo, 'telegram', gated, {
    ...options,
    route: { gather, history: 20 },
  });
  /** Stores the events behind a command that the handler holds, so that no test depends on how fast they come. */
  async function atOnce(events: (string | (() => { accepted: Promise<unknown> }))[], place = {}) {
    await handed(bot, handler, { user, text: '/hold', ...place });
    handler.calls.length = 0;
    for (const event of events)
      await (typeof event === 'string' ? bot.say({ user, text: event }) : event()).accepted;
    await until(
      'all wait',
      async () => (await countOf(context.relevo, 'router.jobs', bot.name)) === events.length,
    );
    held.open();
  }
  return { bot, handler, atOnce };
}

describe.concurrent('a quiet period', () => {
  it('makes a burst one call, with each message whole and in the transcript', async () => {
    const { relevo } = context;
    const { bot, handler, atOnce } = await gatheringBot({ quiet_ms: 100 });
    await atOnce(['hi', 'are you', 'there?']);
    expect(await receivedBy(bot, user)).toEqual(['hi+are you+there?']);

    const [{ id, trace_id, gathered = [] }] = await eventsAt(handler);
    expect(gathered).toMatchObject(
      ['hi', 'are you', 'there?'].map((text) => ({ text, raw: { message: { text } } })),
    );
    expect(gathered[0].id).toBe(id);
    expect(await eventReaches(relevo, gathered[2].id, 'gathered')).toMatchObject({ into: { id, trace_id } });
    expect((await relevo.cli(['trace', gathered[1].id])).stdout).toContain(`relevo trace ${id}`);

    const straggler = await handed(bot, handler, { user, text: 'hello?' });
    expect(straggler.gathered).toMatchObject([{ text: 'hello?' }]);
    expect(straggler.history?.map(({ text }) => text)).toEqual([
      '/hold',
      'hi',
      'are you',
      'there?',
      'hi+are you+there?',
    ]);
  });

  it.each([
    ['a second message that fills the group', 'two', ['one+two']],
    ['a command', '/cancel', ['one', '/cancel']],
  ])('holds no worker, and is cut short by %s', async (_, text, texts) => {
    const { relevo } = context;
    const { bot, handler } = await gatheringBot({ ...ENDLESS, max_events: 2 });
    bot.say({ user, text: 'one' });
    await until('it waits for more', async () => {
      const { body } = await relevo.api('GET', `/v1/events?chat_id=${user}&bot_id=${bot.name}`);
      return body.data[0]?.waiting?.for === 'quiet';
    });
    await until('its lane is free', () => countOf(relevo, 'router.lanes', bot.name, 'fence IS NULL'));
    bot.say({ user, text });
    expect(await receivedBy(bot, user, texts.length)).toEqual(texts);
    expect(handler.calls).toHaveLength(texts.length);
  });

  it('ends at the longest wait, though the user never pauses, and loses nothing', async () => {
    const { bot, handler } = await gatheringBot({ quiet_ms: 1000, max_wait_ms: 1000, max_events: 100 });
    const said: string[] = [];
    const chatter = async () => {
      await bot.say({ user, text: `${said.push(`${said.length + 1}`)}` }).accepted;
      return handler.calls.length >= 2;
    };
    await until('the handler has had two calls', chatter, { intervalMs: 50 });
    const heard = () => handler.calls.flatMap(({ event }) => event.text?.split('\n'));
    await until('it has heard all', () => heard().length >= said.length);
    expect(heard()).toEqual(said);
    expect(handler.calls[0].event.gathered?.length).toBeLessThan(100);
  });

  it('ends at the count, at a command and at another route, and keeps the order', async () => {
    const routes = [{ when: { text: '^help$' }, reply: { text: 'helped' } }];
    const { bot, atOnce } = await gatheringBot({ ...ENDLESS, max_events: 3 }, echoing, { routes });
    await atOnce(['1', '2', '3', '4', '/cancel', '5', '6', 'help', '7', '/end']);
    expect(await receivedBy(bot, user, 7)).toEqual(['1+2+3', '4', '/cancel', '5+6', 'helped', '7', '/end']);
  });

  it('ends at a mebibyte', async () => {
    const { bot, handler, atOnce } = await gatheringBot(ENDLESS, () => undefined);
    const large = () => bot.post(telegramMessage(bot, user, { text: 'large', padding: 'x'.repeat(400_000) }));
    await atOnce([large, large, large, large, '/end']);
    expect((await eventsAt(handler, 3)).map(({ gathered }) => gathered?.length)).toEqual([3, 1, undefined]);
  });

  it('can gather albums alone, each photo with its link', async () => {
    const { bot, handler, atOnce } = await gatheringBot({ ...ENDLESS, albums_only: true }, () => undefined);
    const item = (media_group_id: string, n: number) => () => {
      const photo = [{ file_id: `photo-${n}`, file_unique_id: `${n}`, width: 1, height: 1 }];
      return bot.post(
        telegramMessage(bot, user, { media_group_id, photo, caption: n === 1 ? 'my cat' : undefined }),
      );
    };
    await atOnce([...range(5).map((n) => item('cats', n)), item('dogs', 5), 'a', 'b']);
    const [cats, dogs, ...texts] = await eventsAt(handler, 4);
    const photos = range(5).map((n) => ({ id: `photo-${n}`, url: expect.stringContaining('/media/') }));
    expect(cats).toMatchObject({ album_id: 'cats', text: 'my cat', attachments: photos });
    expect(cats.gathered).toMatchObject(photos.map((photo) => ({ attachments: [photo] })));
    expect([dogs.attachments.length, ...texts.map(({ text }) => text)]).toEqual([1, 'a', 'b']);
  });

  it("never joins two members' words", async () => {
    const { bot, atOnce } = await gatheringBot(ENDLESS, echoing, { bot: { group_conversations: 'shared' } });
    const group = '-4001';
    const from = (member: number, text: string) => () => bot.say({ user: member, group, text });
    await atOnce([from(1, 'a'), from(1, 'b'), from(2, 'c'), from(1, '/end')], { group });
    expect(await receivedBy(bot, group, 3)).toEqual(['a+b', 'c', '/end']);
  });

  it("shows an edit of a dead letter's text in its messages", async () => {
    const { relevo } = context;
    const logic: Logic = ({ gathered }) =>
      gathered[0].text === 'bad' ? new Respond(400) : replying(gathered.map(({ text = '-' }) => text).join());
    const { bot, atOnce } = await gatheringBot({ quiet_ms: 50 }, logic);
    await atOnce(['bad', 'words']);
    const [{ id, payload }] = await relevo.deadLetters(bot);
    await relevo.api('POST', `/v1/dead-letters/${id}/retry`, { payload: { ...payload, text: 'good' } });
    expect(await receivedBy(bot, user)).toEqual(['good,-']);
  });

  it('hands each message to a drop-in bot that has taken the route over', async ({ expect }) => {
    const { relevo } = context;
    const { bot, atOnce } = await gatheringBot({ quiet_ms: 50 }, () => new Respond(400));
    await atOnce(['a', 'b']);
    const [{ id }] = await relevo.deadLetters(bot);
    await relevo.apply({ tenants: [{ id: bot.name, routes: [{ drop_in: {} }] }] });
    await relevo.api('POST', `/v1/dead-letters/${id}/retry`);
    const poll = async () =>
      (await relevo.api('GET', `/proxy/telegram/bot${bot.token}/getUpdates`)).body.result;
    await expect.poll(poll).toMatchObject([{ message: { text: 'a' } }, { message: { text: 'b' } }]);
  });

  it('gives every attempt the same messages, and keeps them all in a dead letter', async () => {
    const { relevo } = context;
    const { bot, handler, atOnce } = await gatheringBot({ quiet_ms: 50 }, async (event) => {
      if (event.text === 'c') return echoing(event);
      if (event.attempt === 1) {
        bot.say({ user, text: 'c' });
        await until('a straggler waits', () => countOf(relevo, 'router.jobs', bot.name));
      }
      return new Respond(500);
    });
    await atOnce(['a', 'b']);
    const [letter] = await relevo.deadLetters(bot);
    expect(letter.payload.gathered).toMatchObject([{ text: 'a' }, { text: 'b' }]);
    expect((await eventsAt(handler, 4)).map(({ text }) => text)).toEqual(['a\nb', 'a\nb', 'a\nb', 'c']);

    const { lines } = await exported(relevo, '--tenant', bot.name, '--bot', bot.name, '--user', `${user}`);
    const { payload } = lines.find(({ table }) => table === 'dead_letters').data;
    expect(payload.gathered.map(({ text, raw }) => [text, raw])).toEqual([
      ['a', undefined],
      ['b', undefined],
    ]);

    handler.logic = echoing;
    await relevo.api('POST', `/v1/dead-letters/${letter.id}/retry`);
    expect(await receivedBy(bot, user, 2)).toEqual(['c', 'a+b']);
  });

  it('gathers for a queue worker', async () => {
    const { relevo } = context;
    const routes = [{ queue: { name: 'bursts' }, gather: { ...ENDLESS, max_events: 2 } }];
    const bot = await relevo.addBot('telegram', { routes });
    const queue = `relevo.tenant.${bot.name}:bursts`;
    const worker = await startWorker(relevo.urls.amqp, queue, ({ gathered = [] }) =>
      replying(`${gathered.length}`),
    );
    for (const text of ['a', 'b']) bot.say({ user, text });
    expect(await receivedBy(bot, user)).toEqual(['2']);
    await worker.stop();
  });

  it('asks a model once', async () => {
    const route = { gather: { ...ENDLESS, max_events: 2 } };
    const { bot, server } = await modelBot(context.relevo, (question) => `re ${question}`, { route });
    for (const text of ['when do you', 'open?']) bot.say({ user, text });
    expect(await receivedBy(bot, user)).toEqual(['re when do you\nopen?']);
    expect(server.requests).toHaveLength(1);
  });

  it('is refused on a route that calls nothing', async () => {
    const routes = [{ reply: { text: 'hi' }, gather: {} }];
    await expect(context.relevo.addBot('telegram', { routes })).rejects.toThrow(
      /gather: needs one of the actions/,
    );
  });
});

it('keeps a gathering, and a late answer to it, through a crash', async () => {
  const { relevo } = context;
  const statuses: number[] = [];
  const { bot, handler, atOnce } = await gatheringBot({ quiet_ms: 50 }, async (event) => {
    if (event.text === 'c') return echoing(event);
    const isFirst = handler.calls.length === 1;
    statuses.push((await answerLate(relevo, event.id, replying(isFirst ? 'first' : 'second'))).status);
    return isFirst ? latch().opened : new Respond(202);
  });
  await atOnce(['a', 'b']);
  await until('the answer waits behind its event', () =>
    countOf(relevo, 'router.jobs', bot.name).then((count) => statuses.length > 0 && count),
  );
  const [process] = relevo.processes;
  await process.kill();
  await process.launch().ready();
  bot.say({ user, text: 'c' });

  expect(await receivedBy(bot, user, 2)).toEqual(['first', 'c']);
  expect(handler.calls.map(({ event }) => event.text)).toEqual(['a\nb', 'a\nb', 'c']);
  expect(statuses).toEqual([202, 409]);
});
