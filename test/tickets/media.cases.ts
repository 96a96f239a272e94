import { randomBytes } from 'node:crypto';
import { describe, it } from 'vitest';
import { receivedBy } from '../support/exchanges.js';
import { countOf } from '../support/privacy.js';
import { reached } from '../support/sends.js';
import { until } from '../support/until.js';
import { context, openDesk, user } from './shared.js';

const fileIn = (messages: () => { attachments?: object[] }[]) =>
  until('a file has come', () => messages().find(({ attachments }) => attachments?.length));

describe.concurrent('files on a ticket', () => {
  it.for([
    ['whatsapp', 'telegram'],
    ['whatsapp', 'discord'],
    ['discord', 'telegram'],
    ['telegram', 'discord'],
    ['telegram', 'telegram'],
  ] as const)('pass both ways between a user on %s and agents on %s', async ([channel, chat], { expect }) => {
    const desk = await openDesk(channel, { chat });
    const [photo, invoice] = [randomBytes(2000), randomBytes(100_000)];
    await desk.open();
    desk.bot.say({
      user,
      text: 'broken',
      attachment: { kind: 'image', bytes: photo, name: 'a.jpg', mimeType: 'image/jpeg' },
    });
    const post = await fileIn(desk.posts);
    expect(post).toMatchObject({ text: expect.stringContaining('broken'), attachments: [{ bytes: photo }] });

    const attachment = {
      kind: 'document',
      bytes: invoice,
      name: 'año.pdf',
      mimeType: 'application/pdf',
    } as const;
    desk.write({ to: post, text: 'Your refund', attachment });
    const reply = await fileIn(() => desk.bot.sentTo(user));
    expect(reply).toMatchObject({ text: 'Your refund', attachments: [{ name: 'año.pdf' }] });
    expect(reply.attachments[0].bytes.equals(invoice)).toBe(true);
  });

  it('go by their id within one Telegram bot, and stay with the agents in the album of a note', async ({
    expect,
  }) => {
    const desk = await openDesk('telegram', { chat: 'same' });
    const ticket = await desk.open({ attachment: { kind: 'image', bytes: 'photo' } });
    const to = await fileIn(desk.posts);
    expect(to.attachments[0].id).toBeDefined();

    const item = {
      to,
      attachment: { kind: 'image', bytes: 'internal' },
      fields: { media_group_id: '1' },
    } as const;
    desk.write({ ...item, text: '/note our logs' });
    desk.write(item);
    desk.write({ to, text: 'Sorry' });
    expect(await receivedBy(desk.bot, user, 2)).toEqual(['One moment', 'Sorry']);
    expect((await desk.entries(ticket)).map(({ kind }) => kind)).toEqual([
      'message',
      'note',
      'note',
      'reply',
    ]);
  });

  it.for(['/ntoe our logs', '/assign'])(
    'stay with the agents in an album captioned %s',
    async (text, { expect }) => {
      const desk = await openDesk('telegram', { chat: 'same' });
      await desk.open({ attachment: { kind: 'image', bytes: 'photo' } });
      const to = await fileIn(desk.posts);
      const item = {
        to,
        attachment: { kind: 'image', bytes: 'internal' },
        fields: { media_group_id: '1' },
      } as const;
      const { relevo } = context;
      // So that the caption is there in time on the slowest machine.
      await relevo.inForce((await relevo.api('POST', `/v1/tenants/${desk.bot.name}/suspend`)).body.version);
      desk.write(item);
      desk.write({ ...item, text });
      desk.write(item);
      desk.write({ ...item, fields: { media_group_id: '2' }, text: 'For you' });
      await expect.poll(() => countOf(relevo, 'router.jobs', desk.bot.name)).toBeGreaterThanOrEqual(3);
      await relevo.api('POST', `/v1/tenants/${desk.bot.name}/resume`);
      expect(await receivedBy(desk.bot, user, 2)).toEqual(['One moment', 'For you']);
    },
  );

  it("wait a second for the rest of an agent's album", async ({ expect }) => {
    const desk = await openDesk('telegram', { chat: 'same' });
    const attachment = { kind: 'image', bytes: 'photo' } as const;
    await desk.open({ attachment });
    const to = await fileIn(desk.posts);
    const writtenAtMs = Date.now();
    desk.write({ to, attachment, fields: { media_group_id: '1' } });
    await receivedBy(desk.bot, user, 2);
    expect(Date.now() - writtenAtMs).toBeGreaterThanOrEqual(1000);
  });

  it('that are too large are reported to the agents, either way', async ({ expect }) => {
    const desk = await openDesk('whatsapp', { chat: 'telegram' });
    const ticket = await desk.open();
    const attachment = {
      kind: 'image',
      bytes: Buffer.alloc(10 * 2 ** 20 + 1),
      mimeType: 'image/jpeg',
    } as const;
    desk.bot.say({ user, text: 'see this', attachment });
    const to = await desk.post('cannot be shown here');
    expect(to.text).toContain('see this');

    const reply = desk.write({ to, attachment });
    expect(await desk.post('Not delivered')).toMatchObject({ replyTo: reply.messageId });
    expect(await desk.deliveryOf(ticket, 'failed')).toMatchObject({ delivery: { reason: 'too_large' } });
  });

  it('can be neither sent by another tenant nor downloaded, even with the link', async ({ expect }) => {
    const { relevo } = context;
    const [desk, stranger] = await Promise.all([
      openDesk('telegram', { chat: 'telegram' }),
      relevo.addBot('telegram'),
    ]);
    desk.staff.inject({
      fault: {
        kind: 'refusal',
        status: 400,
        body: { ok: false, error_code: 400, description: 'Bad Request: no' },
      },
      when: (text) => text.includes('scan'),
      times: 2,
    });
    await desk.open();
    desk.bot.say({ user, text: 'scan', attachment: { kind: 'document', bytes: 'private' } });
    const [{ payload }] = await relevo.deadLetters(desk.staff);
    const { body } = await relevo.send(stranger, { chat_id: '42', attachments: payload.content.attachments });
    expect(await reached(relevo, body.id, 'failed')).toMatchObject({ reason: 'attachment_unavailable' });
    const { pathname } = new URL(payload.content.attachments[0].url);
    expect((await fetch(relevo.urlOf('outbound-sender') + pathname)).status).toBe(404);
  });

  it('that have no name are named for their kind, and never for their link', async ({ expect }) => {
    const desk = await openDesk('telegram', { chat: 'discord' });
    await desk.open({ attachment: { kind: 'image', bytes: 'photo' } });
    expect(await fileIn(desk.posts)).toMatchObject({ attachments: [{ name: 'image.jpg' }] });
  });
});
