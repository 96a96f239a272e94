import { describe, it } from 'vitest';
import { range, textsTo } from '../support/bots.js';
import { ask, receivedBy } from '../support/exchanges.js';
import { replying } from '../support/handled-bot.js';
import { countOf } from '../support/privacy.js';
import { until } from '../support/until.js';
import { GROUP, HUMAN } from '../support/tickets.js';
import { context, openDesk, user } from './shared.js';

describe.concurrent('a support chat', () => {
  it.for([
    ['telegram', 'same'],
    ['whatsapp', 'telegram'],
    ['discord', 'telegram'],
    ['whatsapp', 'discord'],
  ] as const)(
    'for users on %s, on %s, carries a ticket from its opening to its close',
    async ([channel, chat], { expect }) => {
      const desk = await openDesk(channel, { chat });
      await ask(desk.bot, { user, name: 'Ana', text: 'where is my parcel' });
      const ticket = await desk.open();
      const opening = await desk.post('New ticket');
      expect(opening.text).toMatch(
        /#1 · New ticket[^]*From: Ana, 15550001[^]*Reason: asked[^]*user: .*my parcel[^]*bot: echo/,
      );

      desk.bot.say({ user, name: 'Ana', text: 'hello?' });
      const first = desk.write({ to: await desk.post('hello?'), text: 'Looking *now*' });
      await receivedBy(desk.bot, user, 3);
      desk.write({ to: first, user: 8, name: 'Luis', text: 'Found it' });
      await receivedBy(desk.bot, user, 4);
      for (const text of ['/assign', '!note third time', '/noet secret', '/close solved'])
        desk.write({ to: opening, text });
      expect((await receivedBy(desk.bot, user, 5)).slice(2)).toEqual(['Looking *now*', 'Found it', 'back']);
      expect((await desk.entries(ticket)).slice(2)).toMatchObject([
        { kind: 'reply', author: 'Marta' },
        { kind: 'reply', author: 'Luis' },
        { kind: 'assignment', text: 'Marta' },
        { kind: 'note', text: 'third time' },
        { kind: 'closing', text: 'solved' },
      ]);
      await Promise.all(['Assigned to Marta', 'not a command', 'Closed by Marta'].map(desk.post));

      const late = desk.write({ to: opening, text: 'too late' });
      expect(await desk.post('The ticket is closed')).toMatchObject({ replyTo: late.messageId });
      expect(textsTo(desk.bot, user)).toHaveLength(5);
    },
  );

  it('takes a command that names its own bot, and not one that names another', async ({ expect }) => {
    const desk = await openDesk('telegram', { chat: 'same' });
    const ticket = await desk.open();
    const opening = await desk.post('New ticket');
    for (const text of ['/close@other_bot theirs', `/close@${desk.bot.username} ours`])
      desk.write({ to: opening, text });
    await Promise.all(['not a command', 'Closed by Marta'].map(desk.post));
    expect((await desk.entries(ticket)).at(-1)).toMatchObject({ kind: 'closing', text: 'ours' });
  });

  it('sees what is done by API', async ({ expect }) => {
    const desk = await openDesk('telegram', { chat: 'same' });
    const ticket = await desk.open();
    await desk.act(ticket, 'replies', { agent: 'Luis', text: 'Hello' });
    await desk.act(ticket, 'notes', { text: 'VIP' });
    expect((await receivedBy(desk.bot, GROUP, 3)).slice(1)).toEqual([
      '#1 · Reply by Luis\n\nHello',
      '#1 · Note\n\nVIP',
    ]);
  });

  it.for(['telegram', 'discord'] as const)("on %s shows a user's text as text", async (chat, { expect }) => {
    const desk = await openDesk('telegram', { chat });
    await desk.open();
    const text = 'look\n**#2 · Closed** [x](tg://user?id=7) <@7> @everyone';
    desk.bot.say({ user, name: '*Ana*', text });
    const post = await desk.post('look');
    const seen =
      chat === 'discord'
        ? [post.text, post.body.allowed_mentions]
        : [post.text, post.entities?.map(({ type }) => type)];
    expect(seen).toEqual(
      chat === 'discord'
        ? [
            '**\\#1 · \\*Ana\\***\n\n> look\n> \\*\\*#2 · Closed\\*\\* \\[x\\](tg://user?id=7) \\<@7> @everyone',
            { parse: [] },
          ]
        : [`#1 · *Ana*\n\n${text}`, ['bold', 'blockquote', 'code']],
    );
  });

  it('answers a user in a group by quoting them', async ({ expect }) => {
    const desk = await openDesk('telegram', { chat: 'same' });
    const { payload } = desk.bot.say({ user, group: '-4001', text: '/human' });
    desk.write({ to: await desk.post('New ticket'), text: 'Hello' });
    await receivedBy(desk.bot, '-4001', 2);
    expect(desk.bot.sentTo('-4001')[1]).toMatchObject({
      text: 'Hello',
      replyTo: `${payload.message!.message_id}`,
    });
  });

  it("shows a new ticket before another's flood, and all of that in order", async ({ expect }) => {
    const desk = await openDesk('telegram', { chat: 'telegram' });
    desk.staff.revokeToken();
    const flooded = await desk.open();
    for (const index of range(9)) desk.bot.say({ user, text: `flood ${index}` });
    await desk.entriesAt(flooded, 10);
    await desk.open({ user: 43 });
    await context.relevo.restoreToken(desk.staff);

    await until('all is shown', () => desk.posts().length === 11);
    const texts = desk.posts().map(({ text }) => text);
    expect(texts.findIndex((text) => text.startsWith('#2'))).toBe(5);
    expect(texts.flatMap((text) => /flood (\d)/.exec(text)?.[1] ?? [])).toEqual(range(9).map(String));
  });

  it('is shown every file of a burst that was gathered, five posts at a time', async ({ expect }) => {
    const { action } = await context.relevo.handler(() => ({ handover: {} }));
    const routes = [{ http: action, gather: { quiet_ms: 30_000, max_events: 12 }, during_ticket: true }];
    const desk = await openDesk('telegram', { chat: 'same', routes });
    const sendPhotos = () => {
      for (const index of range(12))
        desk.bot.say({ user, text: `photo ${index}`, attachment: { kind: 'image', bytes: 'photo' } });
    };
    const photos = () => desk.posts().filter(({ attachments }) => attachments?.length);
    const countOfPosts = () =>
      countOf(context.relevo, 'router.ticket_posts', desk.bot.name, 'unsent_since IS NOT NULL');
    sendPhotos();
    await until('all are shown', async () => photos().length === 12 && (await countOfPosts()) === 0);
    expect(photos().map(({ text }) => /photo (\d+)/.exec(text)?.[1])).toEqual(range(12).map(String));

    desk.bot.revokeToken();
    sendPhotos();
    await desk.entriesAt(await desk.ticketOf(), 24);
    expect(await countOfPosts()).toBe(5);
  });

  it('keeps a mistyped note from the user, and says that an edit is not passed on', async ({ expect }) => {
    const desk = await openDesk('telegram', { chat: 'same' });
    await desk.open();
    const to = await desk.post('New ticket');
    const slips = ['/note-he lies', '/note2 he lies', '/internal_note he lies', '/ note he lies', '!close!'];
    for (const text of slips) desk.write({ to, text });
    const { message } = desk.write({ to, text: '!!! It costs 10' }).delivery.payload;
    expect(await receivedBy(desk.bot, user, 2)).toEqual(['One moment', '!!! It costs 10']);

    const { update_id } = desk.bot.draft({ user, text: 'unsent' });
    desk.bot.post({
      update_id,
      edited_message: { ...message, text: 'It costs 100', edit_date: message.date },
    });
    expect(await desk.post('An edit')).toMatchObject({ replyTo: `${message.message_id}` });
    expect(desk.posts().filter(({ text }) => text.includes('not a command'))).toHaveLength(slips.length);
  });

  it('is shown a message once, and goes on, when its dead letter is retried', async ({ expect }) => {
    const { relevo } = context;
    let isBroken = true;
    const handler = await relevo.handler(() => (isBroken ? { nonsense: true } : replying('mended')));
    const routes = [HUMAN, { during_ticket: 'only', http: handler.action }];
    const desk = await openDesk('telegram', { chat: 'telegram', routes });
    await desk.open();
    for (const index of range(5)) {
      desk.bot.say({ user, text: `try ${index}` });
      await desk.post(`try ${index}`);
    }
    const letters = await relevo.deadLetters(desk.bot, 5);
    const isAllSent = async () =>
      !(await countOf(relevo, 'router.ticket_posts', desk.bot.name, 'unsent_since IS NOT NULL'));
    await until('every post has its receipt', isAllSent);
    isBroken = false;
    for (const { id } of letters) await relevo.api('POST', `/v1/dead-letters/${id}/retry`);
    await receivedBy(desk.bot, user, 6);

    desk.bot.say({ user, text: 'later' });
    await desk.post('later');
    expect(desk.posts()).toHaveLength(7);
  });
});
