import { randomUUID } from 'node:crypto';
import { describe, it } from 'vitest';
import { range, textsTo } from '../support/bots.js';
import { eventsAt, receivedBy } from '../support/exchanges.js';
import { replying } from '../support/handled-bot.js';
import { latch } from '../support/latch.js';
import { reached } from '../support/sends.js';
import { BACK, HUMAN } from '../support/tickets.js';
import { context, openDesk, user } from './shared.js';

describe.concurrent('the API for agents', () => {
  it('shows each write at once, and carries it out in the turn of the conversation', async ({ expect }) => {
    const held = latch();
    const handler = await context.relevo.handler(() => held.opened.then(() => replying('slow')));
    const routes = [HUMAN, BACK, { during_ticket: true, http: handler.action }];
    const desk = await openDesk('telegram', { routes });
    const ticket = await desk.open();
    desk.bot.say({ user, text: 'wait' });
    await eventsAt(handler);

    const reply = await desk.act(ticket, 'replies', { agent: 'Marta', text: 'Hello' });
    expect((await desk.act(ticket, 'notes', { text: 'VIP \u0000' })).status).toBe(201);
    expect((await desk.act(ticket, 'assign', { assignee: 'Luis' })).body).toMatchObject({ assignee: 'Luis' });
    expect((await desk.act(ticket, 'close', { note: 'solved' })).body).toMatchObject({
      status: 'closed',
      closed_by: 'agent',
    });
    expect(await desk.entries(ticket)).toMatchObject([
      { kind: 'message' },
      { kind: 'reply', id: reply.body.id, author: 'Marta', delivery: { status: 'queued' } },
      { kind: 'note', text: 'VIP \uFFFD' },
      { kind: 'assignment', text: 'Luis' },
      { kind: 'closing', text: 'solved' },
    ]);
    for (const [action, body] of Object.entries({
      replies: { text: 'x' },
      notes: { text: 'x' },
      assign: { assignee: null },
      close: {},
    })) {
      expect((await desk.act(ticket, action, body)).body).toMatchObject({
        status: 409,
        detail: 'the ticket is closed',
      });
      expect((await desk.act({ id: randomUUID() }, action, body)).status).toBe(404);
    }

    held.open();
    expect(await receivedBy(desk.bot, user, 4)).toEqual(['One moment', 'slow', 'Hello', 'back']);
    await reached(context.relevo, reply.body.id, 'sent');
    expect(await desk.deliveryOf(ticket, 'sent')).toMatchObject({ id: reply.body.id });
  });

  it('sends a reply once for each Idempotency-Key, even after the closing', async ({ expect }) => {
    const desk = await openDesk('telegram');
    const ticket = await desk.open();
    const send = (text: string) => desk.act(ticket, 'replies', { text }, { 'idempotency-key': 'k' });
    const answers = await Promise.all(range(6).map(() => send('once')));
    expect(new Set(answers.map(({ status, body }) => `${status} ${body.id}`))).toEqual(
      new Set([`202 ${answers[0].body.id}`]),
    );
    expect((await send('other')).status).toBe(409);
    await desk.act(ticket, 'close');
    expect((await send('once')).body).toEqual(answers[0].body);
    expect(await receivedBy(desk.bot, user, 3)).toEqual(['One moment', 'once', 'back']);
  });

  it('delivers exactly the replies that it accepted while the ticket was being closed', async ({
    expect,
  }) => {
    const desk = await openDesk('telegram');
    const ticket = await desk.open();
    const answers = await Promise.all(
      range(12).map((index) =>
        index === 6 ? desk.act(ticket, 'close') : desk.act(ticket, 'replies', { text: `${index}` }),
      ),
    );
    const taken = range(12)
      .filter((index) => answers[index].status === 202)
      .map(String);
    const texts = await receivedBy(desk.bot, user, taken.length + 2);
    expect(texts.slice(1, -1).sort()).toEqual(taken.sort());
    expect(textsTo(desk.bot, user).at(-1)).toBe('back');
  });

  it('filters, pages and polls', async ({ expect }) => {
    const desk = await openDesk('telegram');
    const [first, second, third] = [
      await desk.open({ user: 1 }),
      await desk.open({ user: 2 }),
      await desk.open({ user: 3 }),
    ];
    await desk.act(first, 'close');
    await desk.act(second, 'assign', { assignee: 'Marta' });
    const numbers = async (query: string) => (await desk.tickets(query)).map(({ number }) => number);
    expect(
      await Promise.all(
        [
          '',
          'status=open',
          'status=closed',
          'assignee=Marta',
          'assigned=false',
          'number=3',
          `conversation_id=${first.conversation_id}`,
        ].map(numbers),
      ),
    ).toEqual([[3, 2, 1], [3, 2], [1], [2], [3, 1], [3], [1]]);
    const page = (await desk.api('GET', '/v1/tickets?limit=2')).body;
    expect(await numbers(`cursor=${page.next_cursor}`)).toEqual([1]);

    const entries = `/v1/tickets/${second.id}/entries?limit=1`;
    const { next_cursor } = (await desk.api('GET', entries)).body;
    expect((await desk.api('GET', `${entries}&cursor=${next_cursor}`)).body).toMatchObject({
      data: [{ kind: 'assignment' }],
      next_cursor: null,
    });

    await context.relevo.sql(
      "UPDATE router.tickets SET updated_at = now() - interval '1 min' WHERE id = ANY ($1)",
      [[second.id, third.id]],
    );
    const changed = `status=open&changed_since=${page.poll_from}`;
    expect(await numbers(changed)).toEqual([]);
    desk.bot.say({ user: 3, text: 'news' });
    await desk.entriesAt(third, 2);
    expect(await desk.tickets(changed)).toMatchObject([{ number: 3, revision: third.revision + 1 }]);
  });

  it('goes on with a list after the last ticket of a page is deleted', async ({ expect }) => {
    const desk = await openDesk('telegram');
    const [older, newer] = [await desk.open({ user: 1 }), await desk.open({ user: 2 })];
    const { next_cursor } = (await desk.api('GET', '/v1/tickets?limit=1')).body;
    await context.relevo.sql('DELETE FROM router.tickets WHERE id = $1', [newer.id]);
    expect(await desk.tickets(`cursor=${next_cursor}`)).toMatchObject([{ id: older.id }]);
  });

  it("goes on with a ticket's entries after the last of a page is erased", async ({ expect }) => {
    const desk = await openDesk('telegram');
    const ticket = await desk.open();
    for (const text of ['erased', 'next']) await desk.act(ticket, 'notes', { text });
    const path = `/v1/tickets/${ticket.id}/entries`;
    const { data, next_cursor } = (await desk.api('GET', `${path}?limit=2`)).body;
    await context.relevo.sql('DELETE FROM router.ticket_entries WHERE id = $1', [data[1].id]);
    expect((await desk.api('GET', `${path}?cursor=${next_cursor}`)).body.data).toMatchObject([
      { text: 'next' },
    ]);
  });

  it('lets a reader read but not answer, and names what is wrong with a request', async ({ expect }) => {
    const desk = await openDesk('telegram');
    const ticket = await desk.open();
    const reader = await context.relevo.keyFor(desk.bot.name);
    expect((await reader.api('GET', `/v1/tickets/${ticket.id}`)).body).toEqual(ticket);
    expect((await reader.api('POST', `/v1/tickets/${ticket.id}/replies`, { text: 'x' })).status).toBe(403);
    expect((await desk.act(ticket, 'replies', { agent: 'Marta' })).body.detail).toBe('text: is required');
    expect((await desk.act(ticket, 'notes', { text: ' ' })).body.detail).toBe('text: must not be blank');
    expect((await desk.api('GET', '/v1/tickets?number=99999999999')).body.detail).toContain('number');
  });
});
