import { describe, it } from 'vitest';
import { eventsAt, receivedBy } from '../support/exchanges.js';
import { latch } from '../support/latch.js';
import { HUMAN } from '../support/tickets.js';
import { context, openDesk, user } from './shared.js';

const DAY_MS = 86_400_000;
const routes = [{ ...HUMAN, reply: undefined }];

describe.concurrent('an agent is told', () => {
  it("that WhatsApp's window is closed", async ({ expect }) => {
    const desk = await openDesk('whatsapp', { chat: 'telegram', routes });
    const ticket = await desk.open({ ageMs: DAY_MS + 1000 });
    const reply = desk.write({ to: await desk.post('New ticket'), text: 'Hello' });
    expect(await desk.post('Not delivered')).toMatchObject({
      replyTo: reply.messageId,
      text: expect.stringContaining('24 hours'),
    });
    expect(await desk.deliveryOf(ticket, 'failed')).toMatchObject({ delivery: { reason: 'window_closed' } });
    expect(desk.bot.sent).toEqual([]);
  });

  it('that a template went in place of the reply', async ({ expect }) => {
    const fallback_template = { name: 'news', language: 'en_US', parameters: ['{{text}}'] };
    const desk = await openDesk('whatsapp', {
      chat: 'telegram',
      routes,
      tenant: { fallback_template },
      prepare: (bot) => bot.templates.add({ name: 'news', body: 'News: {{1}} Reply to hear more.' }),
    });
    const ticket = await desk.open({ ageMs: DAY_MS + 1000 });
    await desk.act(ticket, 'replies', { text: 'Hello.' });
    expect(await receivedBy(desk.bot, user)).toEqual(['News: Hello. Reply to hear more.']);
    await desk.post('the template news went in place');
    expect(await desk.deliveryOf(ticket, 'sent')).toMatchObject({ delivery: { fallback_template: 'news' } });
  });

  it('of a failure that the platform reports later', async ({ expect }) => {
    const desk = await openDesk('whatsapp', { chat: 'telegram', routes, simulator: { statuses: false } });
    const ticket = await desk.open();
    const reply = desk.write({ to: await desk.post('New ticket'), text: 'Hello' });
    await desk.deliveryOf(ticket, 'sent');
    desk.bot.repeat(desk.bot.report(desk.bot.sent[0], 'failed', { code: 131026 }));
    expect(await desk.post('Not delivered')).toMatchObject({ replyTo: reply.messageId });
    await desk.deliveryOf(ticket, 'failed');
  });

  it('that the user has blocked the bot, and that a retry got through', async ({ expect }) => {
    const desk = await openDesk('telegram', { chat: 'same', routes });
    const ticket = await desk.open();
    desk.bot.block(user, { announce: false });
    desk.write({ to: await desk.post('New ticket'), text: 'Hello' });
    expect((await desk.post('Not delivered')).text).toContain('blocked');

    await desk.bot.unblock(user).accepted;
    const [letter] = await context.relevo.deadLetters(desk.bot);
    await context.relevo.api('POST', `/v1/dead-letters/${letter.id}/retry`);
    await desk.post('Sent after all');
    await desk.deliveryOf(ticket, 'sent');
    expect(await receivedBy(desk.bot, user)).toEqual(['Hello']);
  });

  it('that the ticket was closed while the reply waited for its turn', async ({ expect }) => {
    const held = latch();
    const handler = await context.relevo.handler(() => held.opened.then(() => ({ close_ticket: true })));
    const desk = await openDesk('telegram', {
      chat: 'same',
      routes: [...routes, { when: { type: 'message' }, during_ticket: true, http: handler.action }],
    });
    const ticket = await desk.open();
    desk.bot.say({ user, text: 'never mind' });
    await eventsAt(handler);
    expect((await desk.act(ticket, 'replies', { text: 'Hello' })).status).toBe(202);
    held.open();
    await desk.post('Not delivered');
    expect(await desk.deliveryOf(ticket, 'failed')).toMatchObject({ delivery: { reason: 'ticket_closed' } });
    expect(desk.bot.sentTo(user)).toEqual([]);
  });

  it.for([
    ['the bot', false, ['never mind', 'Closed by the bot']],
    ['the bot and an agent at once', true, ['never mind', 'Closed by the bot', 'solved']],
  ])("that it was closed by %s, after the user's last words", async ([, byAgentToo, words], { expect }) => {
    const held = latch();
    const handler = await context.relevo.handler(() => held.opened.then(() => ({ close_ticket: true })));
    const desk = await openDesk('telegram', {
      chat: 'same',
      routes: [...routes, { when: { type: 'message' }, during_ticket: true, http: handler.action }],
    });
    const ticket = await desk.open();
    desk.bot.say({ user, text: 'never mind' });
    await eventsAt(handler);
    if (byAgentToo) await desk.act(ticket, 'close', { note: 'solved' });
    held.open();
    await expect
      .poll(() => desk.posts().slice(1))
      .toMatchObject(words.map((part) => ({ text: expect.stringContaining(part) })));
  });
});
