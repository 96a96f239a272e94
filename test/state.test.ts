import { describe, expect, it } from 'vitest';
import { credentialsOf, NO_LIMITS, range } from './support/bots.js';
import { ask, eventsAt, receivedBy } from './support/exchanges.js';
import { useInstallation } from './support/fixture.js';
import { counting, handledBot, replying } from './support/handled-bot.js';
import { ONE_PROCESS } from './support/installation.js';
import { latch } from './support/latch.js';
import { countOf } from './support/privacy.js';
import { useScratchFolder } from './support/scratch-folder.js';
import { reached } from './support/sends.js';
import { until } from './support/until.js';

const context = useInstallation(ONE_PROCESS);
const folder = useScratchFolder();

const user = 42;
const say = (bot, text: string) => ask(bot, { user, text });

async function conversationOf(bot) {
  return (await context.relevo.api('GET', `/v1/conversations?tenant_id=${bot.name}`)).body.data[0];
}

/** As if its time had come. */
function expire(bot) {
  const sql = 'UPDATE router.conversations SET state_expires_at = now() WHERE tenant_id = $1';
  return context.relevo.sql(`${sql} AND state_expires_at IS NOT NULL`, [bot.name]);
}

async function secondsLeft(bot) {
  const { state_expires_at, last_event_at } = await conversationOf(bot);
  return state_expires_at && Math.round((Date.parse(state_expires_at) - Date.parse(last_event_at)) / 1000);
}

const FORM = String.raw`
    state_ttl_seconds: 3600
    routes:
      - when: { command: cancel }
        set_state: clear
        reply: { text: 'Cancelled.{{state.name}}' }
      - when: { command: book }
        set_state: { step: name }
        reply: { text: Your name? }
      - when: { type: message, state: { step: name }, text: '\S' }
        set_state: { step: email, name: '{{text}}' }
        reply: { text: 'Your email, {{state.name}}?' }
      - when: { type: message, state: { step: email }, text: '^\S+@\S+$' }
        set_state: { step: guests, email: '{{text}}' }
        reply: { text: How many guests? }
      - when: { type: message, state: { step: guests }, text: '^[1-8]$' }
        set_state: { step: null, guests: '{{text}}' }
        reply: { text: '{{state.guests}} for {{state.name}}, {{state.email}}.' }
      - when: { type: message, state: { step: { present: yes } } }
        reply: { text: 'Try the {{state.step}} again.' }
      - reply: { text: Send /book. }
`;

describe.concurrent('a form with no code', () => {
  it('takes answers that arrive all at once, each in the state that the last one left', async () => {
    const { relevo } = context;
    const bot = relevo.simulate('telegram', { limits: false });
    const bots = JSON.stringify([{ ...credentialsOf(bot), tenant: bot.name, limits: NO_LIMITS }]);
    const file = folder.write('form.yaml', `tenants:\n  - id: ${bot.name}${FORM}bots: ${bots}\n`);
    expect(await relevo.cli(['apply', '-f', file])).toMatchObject({ code: 0 });

    for (const text of ['hi', '/book', 'Ana {{id}}', 'none', 'a@b.example', '9', '4', 'bye'])
      await bot.say({ user, text }).accepted;
    expect(await receivedBy(bot, user, 8)).toEqual([
      'Send /book.',
      'Your name?',
      'Your email, Ana {{id}}?',
      'Try the email again.',
      'How many guests?',
      'Try the guests again.',
      '4 for Ana {{id}}, a@b.example.',
      'Send /book.',
    ]);
    expect((await conversationOf(bot)).state).toEqual({
      name: 'Ana {{id}}',
      email: 'a@b.example',
      guests: '4',
    });
    expect(await say(bot, '/cancel')).toBe('Cancelled.');
    expect(await conversationOf(bot)).toMatchObject({ state: {}, state_version: 5 });
  });

  it('does not leave an answer waiting for a dead handler that it matched before its step', async () => {
    const { relevo } = context;
    const { open, opened } = latch();
    const booking = await relevo.handler(() => opened.then(() => ({ state: { step: 'name' } })));
    const { bot, handler } = await handledBot(relevo, 'telegram', counting, {
      routes: [
        { when: { command: 'book' }, http: booking.action },
        { when: { state: { step: 'name' } }, reply: { text: 'Hello {{text}}' } },
      ],
    });
    await handler.stop();
    // Enough to take every probe for longer than a test may run.
    await Promise.all(range(60).map((other) => bot.say({ user: 100 + other, text: 'hi' }).accepted));
    await until('the breaker is open', () => relevo.metric('relevo_breaker_open', `tenant_id="${bot.name}"`));

    for (const text of ['/book', 'Ana']) await bot.say({ user, text }).accepted;
    await until('both are stored', async () => (await countOf(relevo, 'router.inbox', bot.name)) === 62);
    open();
    expect(await receivedBy(bot, user)).toEqual(['Hello Ana']);
  });

  it('makes a dead letter of a change that the state has no room for', async () => {
    const { bot } = await handledBot(
      context.relevo,
      'telegram',
      () => ({ state: { full: 'x'.repeat(65_000) } }),
      {
        routes: [{ when: { state: { full: { present: true } } }, set_state: { more: '{{text}}' } }],
      },
    );
    for (const text of ['fill', 'x'.repeat(1000)]) await bot.say({ user, text }).accepted;
    expect(await context.relevo.deadLetters(bot)).toMatchObject([{ reason: 'state_too_large' }]);
    expect(Object.keys((await conversationOf(bot)).state)).toEqual(['full']);
  });

  it.each([
    [{ when: { state: { step: null } }, reply: { text: 'x' } }, 'when.state.step: must be a value'],
    [{ when: { state: {} }, reply: { text: 'x' } }, 'must name at least one key'],
    [{ set_state: { name: '{{txt}}' } }, 'unknown variable "txt"'],
    [{ set_state: 'reset' }, 'must be "clear"'],
    [{ reply: { text: 'x' }, state_ttl_seconds: 5 }, 'needs "set_state"'],
    [{ reply: { text: 'x' }, history: 5 }, 'history: needs "http"'],
  ])('refuses %j', async (route, message) => {
    await expect(context.relevo.apply({ tenants: [{ id: 'wrong', routes: [route] }] })).rejects.toThrow(
      message,
    );
  });
});

describe.concurrent('state that expires', () => {
  it('lasts as long as its answer, its route or else its tenant says', async () => {
    const { bot } = await handledBot(
      context.relevo,
      'telegram',
      ({ text }) => ({ ...replying('ok'), ...JSON.parse(`${text}`) }),
      {
        tenant: { state_ttl_seconds: 1000 },
        routes: [
          { when: { command: 'set' }, set_state: { b: 2 }, state_ttl_seconds: 300, reply: { text: 'ok' } },
        ],
      },
    );
    const steps: [object | string, number | null][] = [
      [{ state: { a: 1 } }, 1000],
      [{ state: { a: 1 }, state_ttl_seconds: 0 }, null],
      [{}, null],
      [{ state_ttl_seconds: 200 }, 200],
      ['/set', 300],
    ];
    for (const [step, seconds] of steps) {
      await say(bot, typeof step === 'string' ? step : JSON.stringify(step));
      expect(await secondsLeft(bot)).toBe(seconds);
    }
    expect(await conversationOf(bot)).toMatchObject({ state: { a: 1, b: 2 }, state_version: 4 });
  });

  it('reads as empty for routes, templates, handlers and the API, and is not brought back', async () => {
    const { bot, handler } = await handledBot(
      context.relevo,
      'telegram',
      () => ({ ...replying('handler'), state_ttl_seconds: 500 }),
      {
        routes: [
          {
            when: { command: 'set' },
            set_state: { a: 'kept' },
            state_ttl_seconds: 500,
            reply: { text: 'set' },
          },
          { when: { state: { a: 'kept' } }, reply: { text: 'matched' } },
          { when: { command: 'show' }, reply: { text: '[{{state.a}}]' } },
        ],
      },
    );
    expect([await say(bot, '/set'), await say(bot, '/show')]).toEqual(['set', 'matched']);
    await expire(bot);
    expect(await conversationOf(bot)).toEqual(expect.objectContaining({ state: {}, state_expires_at: null }));
    expect([await say(bot, '/show'), await say(bot, 'renew'), await say(bot, '/show')]).toEqual([
      '[]',
      'handler',
      '[]',
    ]);
    expect(handler.calls[0].event.state).toEqual({});
  });

  it('is removed from the database, and other state is not', async () => {
    const { relevo } = context;
    const { bot } = await handledBot(relevo, 'telegram', ({ text }) => ({
      ...replying('ok'),
      state: { text },
      state_ttl_seconds: Number(text),
    }));
    for (const seconds of [1, 1000]) await ask(bot, { user: seconds, text: `${seconds}` });
    const sql = 'SELECT chat_id FROM router.conversations WHERE tenant_id = $1 AND state IS NOT NULL';
    await until('one is removed', async () => (await relevo.sql(sql, [bot.name])).length < 2, {
      intervalMs: 200,
    });
    expect(await relevo.sql(sql, [bot.name])).toEqual([{ chat_id: '1000' }]);
  });
});

describe.concurrent('replacing state by API', () => {
  it('is seen by the next event, checks the version, and leaves the conversation as it was', async () => {
    const { relevo } = context;
    const { bot, handler } = await handledBot(relevo, 'telegram', counting);
    await say(bot, 'a');
    const before = await conversationOf(bot);
    const key = await relevo.keyFor(bot.name);
    const put = (body: object) => key.api('PUT', `/v1/conversations/${before.id}/state`, body);

    const { body } = await put({ state: { count: 10 }, expected_version: 1, state_ttl_seconds: 60 });
    await reached(relevo, body.event_id, 'handled', 'events');
    expect(await secondsLeft(bot)).toBe(60);
    expect(await conversationOf(bot)).toMatchObject({ chat_id: '42', user: before.user, state_version: 2 });
    expect(await put({ state: {}, expected_version: 1 })).toMatchObject({
      status: 409,
      body: { detail: 'the state is at version 2, not 1' },
    });
    expect((await put({ state: { big: 'x'.repeat(70_000) } })).body.detail).toContain('at most 65536 bytes');
    expect(await say(bot, 'b')).toBe('11');
    expect(handler.calls).toHaveLength(2);
  });

  it('waits for a handler that has read the state, so that neither write is lost unawares', async () => {
    const { relevo } = context;
    const { open, opened } = latch();
    const { bot, handler } = await handledBot(relevo, 'telegram', async (event) => {
      if (event.text === 'slow') await opened;
      return counting(event);
    });
    await say(bot, 'a');
    const path = `/v1/conversations/${(await conversationOf(bot)).id}/state`;
    bot.say({ user, text: 'slow' });
    await eventsAt(handler, 2);

    const [stale, blind] = await Promise.all([
      relevo.api('PUT', path, { state: { count: 50 }, expected_version: 1 }),
      relevo.api('PUT', path, { state: { count: 70 } }),
    ]);
    expect([stale, blind]).toMatchObject(Array(2).fill({ status: 202, body: { status: 'queued' } }));
    open();
    expect(await reached(relevo, stale.body.event_id, 'dropped', 'events')).toMatchObject({
      reason: 'state_conflict',
    });
    await reached(relevo, blind.body.event_id, 'handled', 'events');
    bot.say({ user, text: 'after' });
    expect(await receivedBy(bot, user, 3)).toEqual(['1', '2', '71']);
    expect((await relevo.api('GET', `/v1/dead-letters?tenant_id=${bot.name}`)).body.data).toEqual([]);
  });

  it('lets one of several writers of the same version through, and tells the others', async () => {
    const { relevo } = context;
    const { bot } = await handledBot(relevo, 'telegram', counting);
    await say(bot, 'a');
    const path = `/v1/conversations/${(await conversationOf(bot)).id}/state`;
    const answers = await Promise.all(
      [10, 20, 30].map((count) => relevo.api('PUT', path, { state: { count }, expected_version: 1 })),
    );
    const won = await Promise.all(
      answers.map(async ({ status, body }) => {
        if (status !== 202) return status === 200;
        const ended = await until('the write has had its turn', async () => {
          const { body: event } = await relevo.api('GET', `/v1/events/${body.event_id}`);
          return event.ended_at && event;
        });
        return ended.status === 'handled';
      }),
    );
    expect(won.filter(Boolean)).toHaveLength(1);
    expect(await conversationOf(bot)).toMatchObject({
      state: { count: 10 * (won.indexOf(true) + 1) },
      state_version: 2,
    });
  });
});
