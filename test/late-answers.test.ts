import { randomUUID } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { range, textsTo } from './support/bots.js';
import { ask, eventsAt, receivedBy } from './support/exchanges.js';
import { useInstallation } from './support/fixture.js';
import { handledBot, replying } from './support/handled-bot.js';
import { type Logic, Respond } from './support/handler-server.js';
import { ONE_PROCESS } from './support/installation.js';
import { latch } from './support/latch.js';
import { answerLate, eventReaches, handed } from './support/late-answers.js';
import { countOf, eraseUser, exported } from './support/privacy.js';
import { startWorker } from './support/queue-worker.js';
import { until } from './support/until.js';

const context = useInstallation([...ONE_PROCESS, ['router']]);

const LATER = new Respond(202, 'Accepted');
const user = 15550001;

const answer = (id: string, body: object) => answerLate(context.relevo, id, body);
const reaches = (id: string, status: string) => eventReaches(context.relevo, id, status);
const retry = ({ id }) => context.relevo.api('POST', `/v1/dead-letters/${id}/retry`);

/** `/cancel` writes state, `/state` shows it, and all else is slow. */
const slowly: Logic = ({ command, state }) => {
  if (command?.name === 'cancel') return { ...replying('cancelled'), state: { cancelled: true } };
  return command?.name === 'state' ? replying(JSON.stringify(state)) : LATER;
};

/** A bot with one event that waits for its answer. */
async function deferred({ logic = slowly, route = {} } = {}) {
  const { bot, handler } = await handledBot(context.relevo, 'telegram', logic, { route });
  const event = await handed(bot, handler, { user, name: 'Wilhelmina', text: 'think' });
  const record = await reaches(event.id, 'deferred');
  return { bot, handler, record, id: event.id, say: (text: string) => ask(bot, { user, text }) };
}

describe.concurrent('a late answer', () => {
  it('lets the conversation go on, and commits with a default key as a 200 would', async ({ expect }) => {
    const { bot, id, record, say } = await deferred({ route: { history: 10 } });
    expect(record).toMatchObject({ ended_at: null, waiting: { for: 'late answer' } });
    expect(await say('/state')).toBe('{}');
    expect((await context.relevo.cli(['trace', id])).stdout).toContain('waits for a late answer from route');

    const calls = [{ method: 'sendMessage', params: { chat_id: user, text: 'called' } }];
    const key = await context.relevo.keyFor(bot.name);
    const taken = await answerLate(key, id, { ...replying('one', 'two'), calls, state: { nul: '\0' } });
    expect(taken).toMatchObject({ status: 202, body: { id, status: 'accepted' } });
    expect(await receivedBy(bot, user, 4)).toEqual(['{}', 'one', 'two', 'called']);
    expect(await say('/state')).toBe('{"nul":"\\u0000"}');

    const ended = await reaches(id, 'handled');
    expect(ended).toMatchObject({ type: 'message', route: record.route, replies: 2, calls: 1 });
    expect(ended.waiting).toBeUndefined();
    const { stdout } = await context.relevo.cli(['trace', id]);
    expect(stdout).toMatch(/will answer later[^]*answered with 2 messages and 1 call/);
    expect(stdout).not.toContain('Not yet');
    // The two replies to /state, and neither of the late ones.
    await expect
      .poll(() => context.relevo.metric('relevo_send_delay_seconds_count', `"${bot.name}"`))
      .toBe(5);
    expect(await context.relevo.metric('relevo_reply_delay_seconds_count', `"${bot.name}"`)).toBe(2);
    const isSpent = 'parcel IS NULL AND ended_at IS NOT NULL';
    expect(await countOf(context.relevo, 'router.late_answers', bot.name, isSpent)).toBe(1);
    expect(await countOf(context.relevo, 'router.schedule', bot.name)).toBe(0);
  });

  it('is in the transcript, after what was said meanwhile', async () => {
    const { bot, handler, id, say } = await deferred({ route: { history: 10 } });
    await say('/state');
    await answer(id, replying('done'));
    await receivedBy(bot, user, 2);
    const { history = [] } = await handed(bot, handler, { user, text: '/state' });
    expect(history.map(({ text }) => text)).toEqual(['think', '/state', '{}', 'done']);
  });

  it('can subscribe its user, and hand the conversation over', async () => {
    const { bot, id } = await deferred();
    await answer(id, { subscribe: ['news'], handover: { reason: 'too hard' } });
    await reaches(id, 'handled');
    const listed = async (what: string) =>
      (await context.relevo.api('GET', `/v1/${what}?tenant_id=${bot.name}`)).body.data;
    expect(await listed('subscriptions')).toMatchObject([{ topic: 'news' }]);
    expect(await listed('tickets')).toMatchObject([{ reason: 'too hard' }]);
  });

  it('is taken once, from callers that race', async () => {
    const { bot, id, say } = await deferred();
    const bodies = range(12).map((n) => ({ ...replying(`answer ${n % 3}`), state: { n: n % 3 } }));
    const results = await Promise.all(bodies.map((body) => answer(id, body)));
    const n = results.findIndex(({ status }) => status === 202);
    expect(results.map(({ body }) => body.reason ?? body.status)).toEqual(
      range(12).map((each) => (each % 3 === n ? 'accepted' : 'already_answered')),
    );
    await receivedBy(bot, user);
    expect((await answer(id, bodies[n])).status).toBe(202);
    await say('/state');
    expect(textsTo(bot, user)).toEqual([`answer ${n}`, `{"n":${n}}`]);
  });

  it('may come before its own 202, and only once from a handler that is called twice', async () => {
    const statuses: number[] = [];
    const { bot } = await handledBot(context.relevo, 'telegram', async (event) => {
      if (event.command) return slowly(event);
      const { id, attempt } = event;
      statuses.push((await answer(id, { ...replying(`attempt ${attempt}`), state: { attempt } })).status);
      return attempt === 1 ? new Respond(500) : LATER;
    });
    expect(await ask(bot, { user, text: 'think' })).toBe('attempt 1');
    expect(await ask(bot, { user, text: '/state' })).toBe('{"attempt":1}');
    expect(statuses).toEqual([202, 409]);
    expect(await countOf(context.relevo, 'router.schedule', bot.name)).toBe(0);
  });

  it('is dropped if it came early and the handler then answered 200', async () => {
    const { bot, handler } = await handledBot(context.relevo, 'telegram', async ({ id }) => {
      await answer(id, replying('late'));
      return replying('at once');
    });
    const { id, trace_id } = await handed(bot, handler, { user, text: 'think' });
    await until('the answer is dropped', async () => {
      const { body } = await context.relevo.api('GET', `/v1/events?trace_id=${trace_id}`);
      return body.data.some(({ status, reason }) => status === 'dropped' && reason === 'not_awaited');
    });
    expect(await reaches(id, 'handled')).toMatchObject({ replies: 1 });
    expect(await receivedBy(bot, user)).toEqual(['at once']);
  });

  it('is refused for what does not wait for one, and when it is not valid', async () => {
    const { bot, handler, id, say } = await deferred();
    await say('/state');
    const handled = await answer(handler.calls[1].event.id, {});
    expect(handled).toMatchObject({ status: 409, body: { reason: 'not_awaited' } });
    expect((await answer(randomUUID(), {})).status).toBe(404);
    const stranger = await context.relevo.keyFor((await context.relevo.addBot('telegram')).name);
    expect((await answerLate(stranger, id, replying('theirs'))).status).toBe(404);
    expect((await answer(id, { replys: [] })).body.detail).toMatch(/unknown key "replys"/);
    expect((await answer(id, replying(...range(20).map(() => 'x'.repeat(60_000))))).status).toBe(413);

    await answer(id, replying('valid'));
    expect(await receivedBy(bot, user, 2)).toEqual(['{}', 'valid']);
  });

  it('comes from a named handler to a WhatsApp user', async () => {
    const { relevo } = context;
    const handler = await relevo.handler(slowly);
    await relevo.apply({ handlers: [{ id: 'thinker', ...handler.action }] });
    const route = {
      handler: 'thinker',
      answer_within_ms: 60_000,
      gather: { quiet_ms: 30_000, max_events: 2 },
    };
    const bot = await relevo.addBot('whatsapp', { routes: [route] });
    for (const text of ['think', 'hard']) await bot.say({ user, text }).accepted;
    const [{ id, text }] = await eventsAt(handler);
    await reaches(id, 'deferred');
    await answer(id, replying(`re ${text}`));
    expect(await receivedBy(bot, user)).toEqual(['re think\nhard']);
  });

  it.each([
    ['is dropped', {}, { status: 'dropped', reason: 'ticket_open' }, ['Wait.', 'here']],
    [
      'is sent by a route that runs then',
      { during_ticket: true },
      { status: 'handled' },
      ['Wait.', 'late', 'here'],
    ],
  ])('to a conversation that people have taken over %s', async (_, route, ending, texts) => {
    const routes = [
      { when: { command: 'human' }, handover: { reason: 'asked' }, reply: { text: 'Wait.' } },
      { when: { command: 'ping' }, during_ticket: true, reply: { text: 'here' } },
    ];
    const { bot, handler } = await handledBot(context.relevo, 'telegram', slowly, { routes, route });
    const { id } = await handed(bot, handler, { user, text: 'think' });
    await ask(bot, { user, text: '/human' });
    await answer(id, replying('late'));
    expect(await reaches(id, ending.status)).toMatchObject(ending);
    bot.say({ user, text: '/ping' });
    expect(await receivedBy(bot, user, texts.length)).toEqual(texts);
  });

  it('can come from a queue worker', async () => {
    const { relevo } = context;
    const bot = await relevo.addBot('telegram', { routes: [{ queue: { name: 'slow' } }] });
    const worker = await startWorker(relevo.urls.amqp, `relevo.tenant.${bot.name}:slow`, () => undefined);
    bot.say({ user, text: 'think' });
    const delivery = await worker.taken();
    await delivery.answer('', { status: 202 });
    delivery.ack();
    await reaches(delivery.event.id, 'deferred');
    await answer(delivery.event.id, replying('done'));
    expect(await receivedBy(bot, user)).toEqual(['done']);
    await worker.stop();
  });

  it('is not needed for a worker to subscribe, hand over or expire state', async () => {
    const { relevo } = context;
    const route = { queue: { name: 'rich' }, history: 5, during_ticket: true };
    const bot = await relevo.addBot('telegram', { routes: [route] });
    const keys = {
      subscribe: ['news'],
      handover: { reason: 'hard' },
      state: { n: 1 },
      state_ttl_seconds: 600,
    };
    const worker = await startWorker(relevo.urls.amqp, `relevo.tenant.${bot.name}:rich`, ({ text }) =>
      text === 'one' ? { ...replying('noted'), ...keys } : {},
    );
    await ask(bot, { user, text: 'one' });
    bot.say({ user, text: 'two' });
    const second = await until('the worker has both', () =>
      worker.deliveries.find(({ event }) => event.text === 'two'),
    );
    expect(second.event).toMatchObject({
      state: { n: 1 },
      state_version: 1,
      history: [{ text: 'one' }, { text: 'noted' }],
      open_ticket: { reason: 'hard' },
    });
    const { body } = await relevo.api('GET', `/v1/subscriptions?tenant_id=${bot.name}`);
    expect(body.data).toMatchObject([{ topic: 'news' }]);
    await worker.stop();
  });
});

describe.concurrent('when the state has changed, a late answer', () => {
  const report = { ...replying('report'), state: { report: 1 } };

  it('that writes state is shown the new state, and may be sent again on top of it', async () => {
    const { bot, id, say } = await deferred();
    await say('/cancel');
    const { status, body } = await answer(id, report);
    expect([status, body]).toMatchObject([409, { reason: 'state_changed', state: { cancelled: true } }]);
    await say('/cancel');
    const stale = await answer(id, { ...report, state_version: body.state_version });
    expect(stale.status).toBe(409);

    await answer(id, { ...report, state_version: stale.body.state_version });
    await receivedBy(bot, user, 3);
    expect(await say('/state')).toBe('{"report":1}');
  });

  it.each([
    ['with replies alone is sent', replying('report'), 'handled', ['report', '{"cancelled":true}']],
    [
      'can ask to be dropped',
      { ...replying('report'), if_state_changed: 'drop' },
      'dropped',
      ['{"cancelled":true}'],
    ],
    [
      'can ask to overwrite it',
      { ...report, if_state_changed: 'commit' },
      'handled',
      ['report', '{"report":1}'],
    ],
  ])('%s', async (_, body, status, texts) => {
    const { bot, id, say } = await deferred();
    await say('/cancel');
    expect((await answer(id, body)).body.status).toBe(status === 'dropped' ? 'dropped' : 'accepted');
    await reaches(id, status);
    bot.say({ user, text: '/state' });
    expect(await receivedBy(bot, user, texts.length + 1)).toEqual(['cancelled', ...texts]);
  });

  it('learns of it even from others that are sent at the same moment', async () => {
    const { bot, handler } = await handledBot(context.relevo, 'telegram', slowly);
    for (const n of range(5)) bot.say({ user, text: `${n}` });
    const events = await eventsAt(handler, 5);
    await reaches(events[4].id, 'deferred');
    async function charge(id: string, { state, state_version }): Promise<void> {
      const spent = (state.spent ?? 0) + 1;
      const { status, body } = await answer(id, { ...replying(`${spent}`), state: { spent }, state_version });
      if (status !== 202) await charge(id, status === 429 ? { state, state_version } : body);
    }
    await Promise.all(events.map((event) => charge(event.id, event as never)));
    expect(await receivedBy(bot, user, 5)).toEqual(['1', '2', '3', '4', '5']);
  });

  it('is asked to wait while another is held up in the conversation', async () => {
    const busy = latch();
    const { bot, handler, id } = await deferred({ logic: ({ command }) => (command ? busy.opened : LATER) });
    const other = await handed(bot, handler, { user, text: 'more' });
    await handed(bot, handler, { user, text: '/busy' });
    expect((await answer(id, report)).status).toBe(202);
    expect((await answer(other.id, report)).status).toBe(429);
    busy.open();
    await reaches(id, 'handled');
    expect((await answer(other.id, report)).body).toMatchObject({
      reason: 'state_changed',
      state: report.state,
    });
  });

  it('is dropped after a cancel route, though that cleared a state which was empty', async () => {
    const routes = [{ when: { command: 'cancel' }, set_state: 'clear', reply: { text: 'Cancelled.' } }];
    const { bot, handler } = await handledBot(context.relevo, 'telegram', slowly, { routes });
    const { id } = await handed(bot, handler, { user, text: 'think' });
    await ask(bot, { user, text: '/cancel' });
    expect((await answer(id, { ...report, if_state_changed: 'drop' })).body.status).toBe('dropped');
  });

  it('that was accepted just before becomes a dead letter, whose retry asks the handler again', async () => {
    const cancelling = latch();
    const logic: Logic = async (event) => {
      if (event.text === '/cancel') await cancelling.opened;
      return slowly(event);
    };
    const { bot, handler, id, say } = await deferred({ logic });
    await handed(bot, handler, { user, text: '/cancel' });
    expect((await answer(id, report)).status).toBe(202);
    cancelling.open();

    const [letter] = await context.relevo.deadLetters(bot);
    expect(letter).toMatchObject({ reason: 'state_changed', payload: { id, text: 'think' } });
    expect(await reaches(id, 'failed')).toMatchObject({ reason: 'state_changed' });
    await receivedBy(bot, user);
    expect(await say('/state')).toBe('{"cancelled":true}');
    await retry(letter);
    expect(await reaches(id, 'deferred')).toMatchObject({ replay: 1 });
    expect(handler.calls.at(-1)?.event).toMatchObject({ id, state: { cancelled: true } });
    expect((await answer(id, replying('afresh'))).status).toBe(202);
    expect((await receivedBy(bot, user, 3))[2]).toBe('afresh');
    expect(await say('/state')).toBe('{"cancelled":true}');
  });

  it("from before a retry is refused if it names its own event's version", async () => {
    const cancelling = latch();
    const logic: Logic = (event) => (event.command ? cancelling.opened.then(() => slowly(event)) : LATER);
    const { bot, handler, id } = await deferred({ logic });
    const { state_version } = handler.calls[0].event;
    await handed(bot, handler, { user, text: '/cancel' });
    await answer(id, report);
    cancelling.open();
    await retry((await context.relevo.deadLetters(bot))[0]);
    await reaches(id, 'deferred');
    expect((await answer(id, { ...report, state_version })).body.reason).toBe('state_changed');
  });
});

describe.concurrent('an event that waits for its answer', () => {
  it('becomes a dead letter at the deadline, and a retry calls the handler again', async () => {
    const { relevo } = context;
    const { bot, handler } = await handledBot(relevo, 'telegram', slowly, {
      route: { answer_within_ms: 200 },
    });
    const { id } = await handed(bot, handler, { user, text: 'think' });
    const [letter] = await relevo.deadLetters(bot);
    expect(letter).toMatchObject({ reason: 'answer_overdue', payload: { id, text: 'think' } });
    expect(await reaches(id, 'failed')).toMatchObject({ reason: 'answer_overdue' });
    expect((await answer(id, replying('too late'))).status).toBe(410);

    handler.logic = () => answer(id, replying('in time')).then(() => LATER);
    await retry(letter);
    expect(await receivedBy(bot, user)).toEqual(['in time']);
    expect(await reaches(id, 'handled')).toMatchObject({ replay: 1 });
  });

  it('is either answered or overdue, when the two race', async () => {
    const { relevo } = context;
    const { bot, handler } = await handledBot(relevo, 'telegram', slowly, {
      route: { answer_within_ms: 60 },
    });
    const statuses = new Map<string, Promise<number>>();
    handler.logic = ({ id, text }) => {
      const due = new Promise((resolve) => setTimeout(resolve, Number(text) * 10));
      statuses.set(
        id,
        due.then(async () => (await answer(id, replying('done'))).status),
      );
      return LATER;
    };
    for (const n of range(20)) bot.say({ user: user + n, text: `${n}` });
    for (const { id } of await eventsAt(handler, 20)) {
      const status = await statuses.get(id);
      expect([202, 410]).toContain(status);
      await reaches(id, status === 202 ? 'handled' : 'failed');
    }
  });

  it("keeps Discord's placeholder for the answer, and closes it if none comes", async () => {
    const { relevo } = context;
    const { bot, handler } = await handledBot(relevo, 'discord', slowly);
    const delivery = bot.say({ user, text: '/think' });
    const [{ id }] = await eventsAt(handler);
    await reaches(id, 'deferred');
    // Sends to a chat keep their order, so a dismissal would have come before this.
    await ask(bot, { user, text: '/state' });
    expect(bot.isThinking(delivery)).toBe(true);
    await answer(id, replying('done'));
    await receivedBy(bot, user, 2);
    expect([bot.sent[1], bot.isThinking(delivery)]).toMatchObject([{ text: 'done', via: 'original' }, false]);

    const hasty = await handledBot(relevo, 'discord', slowly, { route: { answer_within_ms: 50 } });
    expect(await ask(hasty.bot, { user, text: '/think' })).toMatch(/^Sorry/);
  });

  it('is never a checkout, nor more than a conversation may have', async () => {
    const { relevo } = context;
    const { bot, handler } = await deferred();
    bot.checkout({ user });
    expect(await relevo.deadLetters(bot)).toMatchObject([{ reason: 'invalid_answer' }]);
    await relevo.sql(
      `INSERT INTO router.late_answers (event_id, replay, tenant_id, conversation_id)
       SELECT gen_random_uuid(), 0, $1, $2 FROM generate_series(2, 1000)`,
      [bot.name, handler.calls[0].event.conversation_id],
    );
    bot.say({ user, text: 'one more' });
    expect((await relevo.deadLetters(bot, 2))[1].reason).toBe('too_many_deferred');
  });

  it('is exported and erased with its user', async () => {
    const { relevo } = context;
    const { bot, id } = await deferred();
    const { lines } = await exported(relevo, '--tenant', bot.name, '--bot', bot.name, '--user', `${user}`);
    const { payload } = lines.find(({ table }) => table === 'late_answers').data;
    expect([payload.text, payload.raw]).toEqual(['think', undefined]);

    await eraseUser(relevo, { id: bot.name }, bot, `${user}`);
    for (const table of ['late_answers', 'schedule'])
      expect(await countOf(relevo, `router.${table}`, bot.name)).toBe(0);
    expect((await answer(id, replying('to no one'))).status).toBe(409);
  });
});
