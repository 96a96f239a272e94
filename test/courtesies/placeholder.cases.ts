import { expect, it } from 'vitest';
import { deriveId } from '#contracts';
import type { DiscordBot } from '../../apps/simulator/src/index.js';
import { textsTo } from '../support/bots.js';
import { ask, receivedBy } from '../support/exchanges.js';
import type { useInstallation } from '../support/fixture.js';
import { handledBot, replying } from '../support/handled-bot.js';
import { Respond } from '../support/handler-server.js';
import { countOf } from '../support/privacy.js';
import { reached } from '../support/sends.js';
import { until } from '../support/until.js';

const user = 15550001;

export function placeholderCases(context: ReturnType<typeof useInstallation>) {
  const stopsThinking = (bot: DiscordBot, delivery) =>
    until('the placeholder is gone', () => !bot.isThinking(delivery));
  const deletesBy = (bot: DiscordBot) => bot.actions.filter(({ name }) => name === 'delete');
  const tooMany = [1, 2, 3, 4].map((row) =>
    [1, 2, 3, 4, 5, 6, 7].map((n) => ({ label: 'x', value: `${row}${n}` })),
  );
  const INVALID = { kind: 'refusal', status: 400, body: { code: 50035, message: 'Invalid Form Body' } };
  const SLOW_RETRY = { bot: { retry: { initial_delay_ms: 60_000, max_delay_ms: 60_000 } } };
  const PRIVATE = { content: 'secret', flags: 64 };
  const secret = { text: 'secret', ephemeral: true };
  const expired = { text: 'late', expires_at: '2020-01-01T00:00:00Z' };

  it.each([
    ['no route takes it', () => undefined, { when: { type: 'button' } }, []],
    ['the handler has no reply', () => ({ state: { seen: true } }), {}, []],
    ['its only reply has expired', () => ({ replies: [expired] }), {}, []],
    ['the handler keeps failing', () => new Respond(500), {}, [expect.stringMatching(/^Sorry/)]],
    [
      'the reply cannot be shown',
      () => ({ replies: [{ text: 'x', buttons: tooMany }] }),
      {},
      [expect.stringMatching(/^Sorry/)],
    ],
    [
      'the first reply shows nothing',
      () => ({ replies: [{ typing: true }, { text: 'shown' }] }),
      {},
      ['shown'],
    ],
  ])('ends when %s', async (_, logic, route, shown) => {
    const { bot } = await handledBot(context.relevo, 'discord', logic, { route });
    const delivery = bot.say({ user, text: '/go' });
    await delivery.accepted;
    await stopsThinking(bot, delivery);
    expect(textsTo(bot, user)).toEqual(shown);
    expect(bot.sent.every(({ via }) => via === 'original')).toBe(true);
  });

  it('is filled by a reply that reached Discord before the deferral had', async () => {
    const bot = await context.relevo.addBot('discord', { bot: { retry: { attempts: 1 } } });
    bot.inject({
      fault: { kind: 'refusal', status: 404, body: { code: 10015, message: 'Unknown Webhook' } },
      times: 2,
    });
    await ask(bot, { user, text: 'hi' });
    expect(bot.sent).toMatchObject([{ via: 'original', text: expect.stringMatching(/^echo/) }]);
  });

  it('takes the apology, and not a private reply that follows the one that failed', async () => {
    const replies = [{ text: 'x', buttons: tooMany }, secret];
    const { bot } = await handledBot(context.relevo, 'discord', () => ({ replies }));
    bot.say({ user, text: '/go' });
    await receivedBy(bot, user, 2);
    expect(bot.sent).toMatchObject([
      { via: 'original', text: expect.stringMatching(/^Sorry/) },
      { via: 'follow_up', body: { flags: 64 } },
    ]);
    const [{ reason, payload }] = await context.relevo.deadLetters(bot);
    expect([reason, payload.content.text, payload.parts_sent]).toEqual(['too_many_buttons', 'x', undefined]);
    expect(await reached(context.relevo, payload.id, 'failed')).toMatchObject({ apologised: true });
  });

  it.each([
    ['has expired', [expired, secret], []],
    ['was shown', [{ text: 'for all' }, secret], ['for all']],
    ['has expired, and the next took its place', [expired, { text: 'for all' }, secret], ['for all']],
  ])('does not take a private reply after one that %s', async (_, replies, shown) => {
    const { bot } = await handledBot<DiscordBot>(context.relevo, 'discord', () => ({ replies }));
    const delivery = bot.say({ user, text: '/go' });
    expect(await receivedBy(bot, user, shown.length + 1)).toEqual([...shown, 'secret']);
    expect(bot.sent.at(-1)).toMatchObject({ via: 'follow_up', body: { flags: 64 } });
    expect(bot.isThinking(delivery)).toBe(false);
    expect(deletesBy(bot)).toHaveLength(shown.length === 0 ? 1 : 0);
  });

  it('does not take a private reply after an apology that was refused', async () => {
    const replies = [{ text: 'x', buttons: tooMany }, secret];
    const { bot } = await handledBot(context.relevo, 'discord', () => ({ replies }));
    bot.inject({ fault: INVALID, times: 1 });
    bot.say({ user, text: '/go' });
    await receivedBy(bot, user);
    expect(bot.sent).toMatchObject([{ via: 'follow_up', text: 'secret', body: { flags: 64 } }]);
  });

  it('does not take a private reply after an edit that failed to delete it', async () => {
    const answers = [
      () => replying('first'),
      () => ({ replies: [{ text: 'changed', edit: bot.sent[0].messageId }, secret] }),
    ];
    const { bot } = await handledBot(context.relevo, 'discord', () => answers.shift()());
    await ask(bot, { user, text: '/first' });
    bot.inject({ fault: INVALID, action: 'delete', times: 1 });
    bot.say({ user, text: '/go' });
    const sent = await until('the secret is sent', () => bot.sent.find(({ text }) => text === 'secret'));
    expect(sent).toMatchObject({ via: 'follow_up', body: { flags: 64 } });
    expect(await context.relevo.deadLetters(bot)).toMatchObject([{ payload: { parts_sent: 1 } }]);
  });

  it.each([
    ['nothing', [], []],
    ['a public reply', [{ text: 'for all' }], [{ via: 'original', text: 'for all' }]],
    ['a private reply', [secret], [{ via: 'follow_up', text: 'secret' }]],
  ])('ends when a cancelled reply is followed by %s', async (_, rest, sent) => {
    const { relevo } = context;
    const replies = [{ text: 'held' }, ...rest];
    const { bot, handler } = await handledBot<DiscordBot>(relevo, 'discord', () => ({ replies }), SLOW_RETRY);
    bot.inject({ fault: { kind: 'server_error' }, when: (text) => text === 'held' });
    const delivery = bot.say({ user, text: '/go' });
    await until('it was refused', () => bot.refusedCount);
    const id = deriveId('reply', handler.calls[0].event.id, 0);
    expect(await relevo.api('DELETE', `/v1/messages/${id}`)).toMatchObject({ body: { status: 'cancelled' } });
    await reached(relevo, deriveId('placeholder', id), 'cancelled');
    expect(bot.isThinking(delivery)).toBe(false);
    expect(bot.sent).toMatchObject(sent);
    expect(deletesBy(bot)).toHaveLength(sent[0]?.via === 'original' ? 0 : 1);
  });

  it('keeps the dead letter of a reply that is cancelled while its apology waits', async () => {
    const { relevo } = context;
    const replies = [{ text: 'x', buttons: tooMany }];
    const { bot, handler } = await handledBot(relevo, 'discord', () => ({ replies }), {
      bot: { retry: { initial_delay_ms: 2000 } },
    });
    bot.inject({ fault: { kind: 'server_error' }, times: 1 });
    bot.say({ user, text: '/go' });
    await until('the apology was refused', () => bot.refusedCount);
    const id = deriveId('reply', handler.calls[0].event.id, 0);
    expect(await relevo.api('DELETE', `/v1/messages/${id}`)).toMatchObject({ status: 409 });
    expect(await relevo.deadLetters(bot)).toMatchObject([{ reason: 'too_many_buttons' }]);
  });

  it('stays with the reply that took it, when the one before is replayed', async ({ expect }) => {
    const { relevo } = context;
    const { bot } = await handledBot(relevo, 'discord', () => replying('first', 'second'));
    bot.inject({ fault: INVALID, times: 2 });
    bot.say({ user, text: '/go' });
    await receivedBy(bot, user);
    const [{ id }] = await relevo.deadLetters(bot);
    await relevo.api('POST', `/v1/dead-letters/${id}/retry`);
    await expect
      .poll(() => bot.sent)
      .toMatchObject([
        { via: 'original', text: 'second' },
        { via: 'follow_up', text: 'first' },
      ]);
  });

  it.each([
    [
      'its callback',
      ({ id, token }) => [`/interactions/${id}/${token}/callback`, { type: 4, data: PRIVATE }],
    ],
    ['a follow-up', ({ application_id, token }) => [`/webhooks/${application_id}/${token}`, PRIVATE]],
  ])('does not take a private call that follows an expired reply and is made as %s', async (_, callFor) => {
    const { bot } = await handledBot<DiscordBot>(context.relevo, 'discord', ({ raw }) => {
      const [path, params] = callFor(raw);
      return { replies: [expired], calls: [{ method: 'POST', path, params }] };
    });
    const delivery = bot.say({ user, text: '/go' });
    await receivedBy(bot, user);
    expect(bot.sent).toMatchObject([{ via: 'follow_up', body: PRIVATE }]);
    expect(bot.isThinking(delivery)).toBe(false);
  });

  it('does not take a private follow-up behind a deferral, a call that failed, or another', async () => {
    const { bot } = await handledBot<DiscordBot>(context.relevo, 'discord', ({ raw }) => {
      const webhook = `/webhooks/${raw.application_id}/${raw.token}`;
      return {
        calls: [
          { method: 'POST', path: `/interactions/${raw.id}/${raw.token}/callback`, params: { type: 5 } },
          { method: 'PATCH', path: `${webhook}/messages/@original`, params: { content: 'x'.repeat(2001) } },
          { method: 'POST', path: webhook, params: PRIVATE },
          { method: 'POST', path: webhook, params: PRIVATE },
        ],
      };
    });
    bot.say({ user, text: '/go' });
    await receivedBy(bot, user, 2);
    expect(bot.sent).toMatchObject([{ via: 'follow_up' }, { via: 'follow_up' }]);
    expect(deletesBy(bot)).toHaveLength(1);
  });

  it('stays with a public call that filled it, when a private one follows', async () => {
    const { bot } = await handledBot<DiscordBot>(context.relevo, 'discord', ({ raw }) => {
      const webhook = `/webhooks/${raw.application_id}/${raw.token}`;
      return {
        calls: [
          { method: 'PATCH', path: `${webhook}/messages/@original`, params: { content: 'for all' } },
          { method: 'POST', path: webhook, params: PRIVATE },
        ],
      };
    });
    bot.say({ user, text: '/go' });
    expect(await receivedBy(bot, user, 2)).toEqual(['for all', 'secret']);
    expect(deletesBy(bot)).toEqual([]);
  });

  it('keeps an answer that may have arrived before it expired', async () => {
    const { relevo } = context;
    const { bot, handler } = await handledBot<DiscordBot>(
      relevo,
      'discord',
      () => ({ replies: [{ text: 'shown', expires_at: new Date(Date.now() + 5000).toISOString() }] }),
      SLOW_RETRY,
    );
    bot.inject({ fault: { kind: 'answer_lost' }, times: 1 });
    bot.say({ user, text: '/go' });
    await receivedBy(bot, user);
    const id = deriveId('reply', handler.calls[0].event.id, 0);
    expect(await reached(relevo, id, 'expired')).toMatchObject({ maybe_sent: true });
    // The next reply then queues behind anything that this one's end set off.
    await until(
      'the outbox is empty',
      async () => (await countOf(relevo, 'outbound_sender.outbox', bot.name)) === 0,
    );
    await ask(bot, { user, text: '/next' });
    expect(deletesBy(bot)).toEqual([]);
  });

  it('is not replaced by a post to the channel when it was private, unless the replay says so', async () => {
    const { relevo } = context;
    const bot = await relevo.addBot<DiscordBot>('discord', {
      simulator: { tokenLifetimeMs: 0 },
      bot: { commands: [{ name: 'balance', description: 'Your balance', ephemeral: true }] },
    });
    bot.say({ user, text: '/balance' });
    const [{ id, payload }] = await relevo.deadLetters(bot);
    const retryWith = (content: object) =>
      relevo.api('POST', `/v1/dead-letters/${id}/retry`, {
        payload: { ...payload, to: { chat_id: payload.to.chat_id }, content, parts_sent: 1 },
      });
    expect(await retryWith(payload.content)).toMatchObject({
      status: 409,
      body: { detail: expect.stringContaining('"content.ephemeral" to false') },
    });
    await retryWith({ ...payload.content, ephemeral: false });
    await receivedBy(bot, user);
  });

  it('is not answered again once Discord says that it has expired, unless sent to the channel', async () => {
    const { relevo } = context;
    const bot = await relevo.addBot<DiscordBot>('discord', { simulator: { tokenLifetimeMs: 0 } });
    bot.say({ user, text: 'late' });
    const [{ id, reason, payload }] = await relevo.deadLetters(bot);
    expect(reason).toBe('interaction_expired');
    expect(await relevo.api('POST', `/v1/dead-letters/${id}/retry`)).toMatchObject({ status: 409 });

    await relevo.api('POST', `/v1/dead-letters/${id}/retry`, {
      payload: { ...payload, to: { chat_id: payload.to.chat_id } },
    });
    await receivedBy(bot, user);
    expect(bot.sent).toMatchObject([{ via: 'message' }]);
  });
}
