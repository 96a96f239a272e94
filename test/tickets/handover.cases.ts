import { describe, it } from 'vitest';
import { TICKET_LIMITS } from '#contracts';
import { ECHO, range, textsTo } from '../support/bots.js';
import { ask, eventsAt, receivedBy } from '../support/exchanges.js';
import { replying } from '../support/handled-bot.js';
import { latch } from '../support/latch.js';
import { until } from '../support/until.js';
import { BACK, HUMAN } from '../support/tickets.js';
import { context, openDesk, user } from './shared.js';

describe.concurrent('a handover', () => {
  it.for(['telegram', 'discord', 'whatsapp'] as const)(
    'on %s keeps the bot quiet until the ticket is closed',
    async (channel, { expect }) => {
      const desk = await openDesk(channel);
      const ticket = await desk.open();
      expect(ticket).toMatchObject({
        number: 1,
        status: 'open',
        reason: 'asked',
        channel,
        user: { name: 'Ana' },
      });
      desk.bot.say({ user, text: 'my parcel' });
      expect((await desk.entriesAt(ticket, 2))[1]).toMatchObject({
        kind: 'message',
        text: expect.stringContaining('my parcel'),
      });

      await desk.act(ticket, 'replies', { agent: 'Marta', text: 'On its way' });
      await desk.act(ticket, 'close');
      expect(await receivedBy(desk.bot, user, 3)).toEqual(['One moment', 'On its way', 'back']);
      expect(await ask(desk.bot, { user, text: 'thanks' })).toMatch(/^echo .*thanks/);
      const transcript = await desk.api('GET', `/v1/conversations/${ticket.conversation_id}/transcript`);
      expect(transcript.body.data.filter(({ text }) => text === 'On its way')).toMatchObject([
        { from: 'agent', author: 'Marta' },
      ]);
      expect(await desk.open()).toMatchObject({ number: 2 });
    },
  );

  it('opens one ticket for an album, and none for a block', async ({ expect }) => {
    const desk = await openDesk('telegram', { routes: [{ handover: {}, reply: { text: 'One moment' } }] });
    await desk.bot.unblock(43).accepted;
    for (const index of range(5))
      desk.bot.say({ user, attachment: { kind: 'image', bytes: `photo ${index}` } });
    const entries = await desk.entriesAt(await desk.ticketOf(), 5);
    const files = await Promise.all(
      entries.map(async ({ attachments }) => (await fetch(attachments[0].url)).text()),
    );
    expect(files).toEqual(range(5).map((index) => `photo ${index}`));
    expect(await desk.tickets()).toHaveLength(1);
    expect(await receivedBy(desk.bot, user)).toEqual(['One moment']);
  });

  it('leaves marked routes and payments running, and lets a route close the ticket', async ({ expect }) => {
    const routes = [
      HUMAN,
      BACK,
      { when: { command: 'hours' }, during_ticket: true, reply: { text: '9 to 5' } },
      { when: { command: 'done' }, during_ticket: 'only', close_ticket: true },
      { when: { type: 'payment' }, reply: { text: 'paid' } },
      ECHO,
    ];
    const desk = await openDesk('telegram', { routes });
    expect(await ask(desk.bot, { user, text: '/done' })).toBe('echo /done');
    const ticket = await desk.open();
    for (const text of ['/human', '/hours']) desk.bot.say({ user, text });
    desk.bot.pay({ user });
    desk.bot.say({ user, text: '/done' });
    expect(await receivedBy(desk.bot, user, 5)).toEqual([
      'echo /done',
      'One moment',
      '9 to 5',
      'paid',
      'back',
    ]);
    expect((await desk.entries(ticket)).map(({ text, kind }) => text ?? kind)).toEqual([
      '/human',
      '/human',
      '/hours',
      '/done',
      'closing',
    ]);
    expect(await desk.tickets()).toMatchObject([{ status: 'closed', closed_by: 'bot' }]);
  });

  it('by a handler tells it of the open ticket and of its end, which it cannot undo', async ({ expect }) => {
    const handler = await context.relevo.handler(({ type }) => ({
      handover: { reason: null },
      ...replying(type),
    }));
    const desk = await openDesk('telegram', { routes: [{ http: handler.action, during_ticket: true }] });
    const ticket = await desk.open();
    await desk.act(ticket, 'assign', { assignee: 'Marta' });
    desk.bot.say({ user, text: 'again' });
    await eventsAt(handler, 2);
    await desk.act(ticket, 'close');
    expect(await receivedBy(desk.bot, user, 3)).toEqual(['message', 'message', 'ticket']);

    const [first, second, third] = await eventsAt(handler, 3);
    const summary = { id: ticket.id, number: 1, assignee: 'Marta', opened_at: ticket.opened_at };
    expect([first.open_ticket, second.open_ticket, third.open_ticket]).toEqual([
      undefined,
      summary,
      undefined,
    ]);
    expect(third).toMatchObject({
      platform_type: 'closed',
      ticket: { ...summary, change: 'closed', closed_by: 'agent' },
    });
    expect(await desk.tickets()).toMatchObject([{ status: 'closed' }]);
  });

  it('brings agents what was waiting for a handler that has no room, and what comes later', async ({
    expect,
  }) => {
    const [deciding, stuck] = [latch(), latch()];
    const triage = await context.relevo.handler(() => deciding.opened.then(() => ({ handover: {} })));
    const busy = await context.relevo.handler(() => stuck.opened);
    const routes = [
      { when: { command: 'human' }, http: triage.action },
      { http: busy.action, concurrency: 1 },
    ];
    const desk = await openDesk('telegram', { routes });
    desk.bot.say({ user: 43, text: 'takes the only place' });
    await eventsAt(busy);
    for (const text of ['/human', 'one', 'two']) desk.bot.say({ user, text });
    await until('two wait behind the first', async () => {
      const waiting = await context.relevo.sql('SELECT FROM router.jobs WHERE tenant_id = $1', [
        desk.bot.name,
      ]);
      return waiting.length === 2;
    });
    deciding.open();
    const ticket = await desk.ticketOf();
    desk.bot.say({ user, text: 'three' });
    expect((await desk.entriesAt(ticket, 4)).map(({ text }) => text)).toEqual([
      '/human',
      'one',
      'two',
      'three',
    ]);
    expect(busy.calls).toHaveLength(1);
    stuck.open();
  });

  it('carries messages both ways while the handler is down', async ({ expect }) => {
    const handler = await context.relevo.handler(() => undefined);
    await handler.stop();
    const desk = await openDesk('telegram', {
      chat: 'same',
      routes: [HUMAN, { name: 'logic', http: handler.action }],
    });
    desk.bot.say({ user: 43, text: 'opens the breaker' });
    await until('the breaker is open', () =>
      context.relevo.processes[0].logs.some(
        ({ gate, message }) => gate === `${desk.bot.name}/logic` && message.includes('breaker opened'),
      ),
    );
    for (const text of ['/human', 'anyone?']) desk.bot.say({ user, text });
    desk.write({ to: await desk.post('anyone?'), text: 'Yes' });
    expect(await receivedBy(desk.bot, user, 2)).toEqual(['One moment', 'Yes']);
  });

  it('ends once nothing has happened for the timeout, counted from the last entry', async ({ expect }) => {
    const desk = await openDesk('telegram', { support: { idle_timeout_seconds: 3600 } });
    const ticket = await desk.open();
    const sql = context.relevo.sql.bind(context.relevo);
    const timers = () =>
      sql('SELECT due_at, parcel FROM router.schedule WHERE tenant_id = $1', [desk.bot.name]);
    const fire = () => sql('UPDATE router.schedule SET due_at = now() WHERE tenant_id = $1', [desk.bot.name]);
    const [timer] = await timers();
    desk.bot.say({ user, text: 'still here' });
    await desk.entriesAt(ticket, 2);
    expect(await timers()).toEqual([timer]);

    await fire();
    await until('the timer is set again', async () => (await timers())[0]?.due_at > timer.due_at);
    expect(await desk.tickets()).toMatchObject([{ status: 'open' }]);

    await sql("UPDATE router.tickets SET active_at = now() - interval '1 hour' WHERE id = $1", [ticket.id]);
    await fire();
    expect(await receivedBy(desk.bot, user, 2)).toEqual(['One moment', 'back']);
    expect(await desk.tickets()).toMatchObject([{ status: 'closed', closed_by: 'timeout' }]);
    expect(await timers()).toEqual([]);
  });

  it('ends with one event when agents and the timeout close it together', async ({ expect }) => {
    const desk = await openDesk('telegram', { support: { idle_timeout_seconds: 1 } });
    desk.bot.say({ user, text: '/human' });
    const ticket = await until('it is listed', async () => (await desk.tickets())[0]);
    await until('the timeout is near', () => Date.now() > Date.parse(ticket.opened_at) + 990, {
      intervalMs: 2,
    });
    const answers = await Promise.all(range(4).map(() => desk.act(ticket, 'close')));
    expect(answers.filter(({ status }) => status !== 409).length).toBeLessThan(2);
    await receivedBy(desk.bot, user, 2);
    await ask(desk.bot, { user, text: 'after' });
    expect(textsTo(desk.bot, user)).toEqual(['One moment', 'back', 'echo after']);
  });

  it('ends when the ticket is full', async ({ expect }) => {
    const desk = await openDesk('telegram');
    const ticket = await desk.open();
    await context.relevo.sql('UPDATE router.tickets SET entry_count = $2 WHERE id = $1', [
      ticket.id,
      TICKET_LIMITS.entries,
    ]);
    expect((await desk.act(ticket, 'notes', { text: 'more' })).body).toMatchObject({
      status: 409,
      detail: expect.stringContaining('only be closed'),
    });
    desk.bot.say({ user, text: 'the last' });
    expect(await receivedBy(desk.bot, user, 2)).toEqual(['One moment', 'back']);
    expect(await desk.tickets()).toMatchObject([{ closed_by: 'limit' }]);
  });

  it('needs no settings, no reason and no body: a bare answer, and agents on the API', async ({ expect }) => {
    const handler = await context.relevo.handler(({ text, type }) =>
      text === '/human' ? { handover: {} } : replying(type),
    );
    const desk = await openDesk('telegram', { routes: [{ http: handler.action }] });
    const ticket = await desk.open();
    desk.bot.say({ user, text: 'anyone?' });
    await desk.entriesAt(ticket, 2);
    await desk.act(ticket, 'replies', { text: 'Yes' });
    expect((await desk.api('POST', `/v1/tickets/${ticket.id}/close`)).status).toBe(200);
    expect(await receivedBy(desk.bot, user, 2)).toEqual(['Yes', 'ticket']);
    expect(handler.calls).toHaveLength(2);
    const counts = ['opened', 'closed'].map((change) =>
      context.relevo.metric('relevo_tickets_total', `tenant_id="${desk.bot.name}"`, `change="${change}"`),
    );
    expect(await Promise.all(counts)).toEqual([1, 1]);
  });

  it('is what relevo trace gives as the reason for no reply', async ({ expect }) => {
    const desk = await openDesk('telegram');
    const ticket = await desk.open();
    desk.bot.say({ user, text: 'anyone?' });
    await desk.entriesAt(ticket, 2);
    const { stdout } = await context.relevo.cli(['trace', user, '--bot', desk.bot.name]);
    expect(stdout.match(/No reply.*/g)).toEqual([
      'No reply: a ticket is open, so the event went to its agents.',
    ]);
  });
});
