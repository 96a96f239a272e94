import { describe, expect, it } from 'vitest';
import type { DiscordBot, WhatsAppApp } from '../../apps/simulator/src/index.js';
import { textsTo } from '../support/bots.js';
import { ask, receivedBy } from '../support/exchanges.js';
import { handledBot } from '../support/handled-bot.js';
import { reached } from '../support/sends.js';
import { breakerChanges, context, ends, send, user } from './shared.js';

describe.concurrent('a WhatsApp message that Meta refuses for its window, when it is retried', () => {
  const fallback_template = { name: 'news', language: 'en_US', parameters: ['{{text}}'] };

  async function refusing(start: string) {
    const bot = context.relevo.simulate<WhatsAppApp>('whatsapp', { limits: false, statuses: false });
    bot.templates.add({ name: 'news', body: 'News: {{1}} Reply to hear more.' });
    await context.relevo.register(bot);
    await ask(bot, { user, text: 'hi', ageMs: 60_000 });
    bot.inject({
      fault: { kind: 'refusal', status: 400, body: { error: { code: 131047 } } },
      when: (text) => text.startsWith(start),
    });
    return bot;
  }

  it('is stopped by the window although its first part has gone', async ({ expect }) => {
    const { relevo } = context;
    const bot = await refusing('b');
    await send(bot, { text: `${'a'.repeat(4000)}\n\n${'b'.repeat(4000)}` });
    const [{ id, payload }] = await relevo.deadLetters(bot);
    expect(payload.parts_sent).toBe(1);
    await relevo.api('POST', `/v1/dead-letters/${id}/retry`);
    await expect
      .poll(async () => (await relevo.api('GET', `/v1/messages/${payload.id}`)).body.detail)
      .toContain('24 hours');
    expect([bot.sentCount, bot.refusedCount]).toEqual([2, 1]);
  });

  it('is whole again if Meta has since failed its first part too', async ({ expect }) => {
    const { relevo } = context;
    const bot = await refusing('b');
    await send(bot, { text: `${'a'.repeat(4000)}\n\n${'b'.repeat(4000)}` });
    expect(await relevo.deadLetters(bot)).toMatchObject([{ payload: { parts_sent: 1 } }]);
    bot.report(bot.sent[1], 'failed', { code: 131047 });
    await expect
      .poll(async () => (await relevo.deadLetters(bot)).map(({ payload }) => payload.parts_sent))
      .toEqual([undefined]);
  });

  it('goes as the fallback, with its links, if only its reaction had gone', async () => {
    const { relevo } = context;
    const bot = await refusing('Pay');
    const react = { emoji: '👍', message_id: bot.sent[0].messageId };
    await send(bot, { react, text: '[Pay](https://pay.example/1) today', format: 'markdown' });
    const [{ id, payload }] = await relevo.deadLetters(bot);
    expect([bot.actions.map(({ name }) => name), payload.parts_sent]).toEqual([['react'], undefined]);

    await relevo.apply({ tenants: [{ id: bot.name, fallback_template }] });
    await relevo.api('POST', `/v1/dead-letters/${id}/retry`);
    expect((await receivedBy(bot, user, 2))[1]).toBe(
      'News: Pay (https://pay.example/1) today Reply to hear more.',
    );
  });
});

it.concurrent.each([
  ['ephemeral', { ephemeral: true }],
  ['a native flag', { native: { discord: { flags: 64 } } }],
])(
  'apologises in private for a reply, private by %s, that fails once its placeholder is gone',
  async (_, privacy) => {
    const { bot } = await handledBot(context.relevo, 'discord', () => ({
      replies: [{ text: 'secret', ...privacy }],
    }));
    bot.inject({
      fault: { kind: 'refusal', status: 400, body: { code: 200000 } },
      when: (text) => text === 'secret',
    });
    bot.say({ user, text: '/go' });
    expect(await context.relevo.deadLetters(bot)).toMatchObject([{ reason: 'content_blocked' }]);
    expect(bot.sent).toMatchObject([
      { via: 'follow_up', text: expect.stringMatching(/^Sorry/), body: { flags: 64 } },
    ]);
  },
);

it.concurrent(
  "does not take a file that cannot be fetched for a sign that a bot's token works",
  async ({ expect }) => {
    const { relevo } = context;
    // It refuses any request that is not signed.
    const files = await relevo.handler(() => undefined);
    const bot = await relevo.addBot<DiscordBot>('discord');
    bot.revokeToken();
    const waiting = await send(bot, { text: 'waits' });
    await expect.poll(() => breakerChanges(bot, 'opened')).toEqual([1, 1]);

    expect(
      await ends(bot, { chat_id: '7', attachments: [{ url: files.action.url }] }, 'failed'),
    ).toMatchObject({ reason: 'attachment_unavailable' });
    expect(breakerChanges(bot, 'closed')).toEqual([0, 0]);
    await relevo.restoreToken(bot);
    await reached(relevo, waiting, 'sent');
    expect(textsTo(bot, user)).toEqual(['waits']);
  },
);

it.concurrent('sends a message whose reaction is refused, and counts the refusal', async ({ expect }) => {
  const bot = await context.relevo.addBot('telegram');
  await send(bot, { react: { emoji: '👍', message_id: '999999' }, text: 'thanks' });
  expect(await receivedBy(bot, user, 1)).toEqual(['thanks']);
  expect(bot.refusedCount).toBe(1);
  const labels = [`tenant_id="${bot.name}"`, 'outcome="rejected"'];
  expect(await context.relevo.metric('relevo_platform_requests_total', ...labels)).toBe(1);
});

it.concurrent("splits a caption's edit in the same places when it is retried", async ({ expect }) => {
  const { relevo } = context;
  const bot = await relevo.addBot('telegram');
  await ends(bot, { attachments: [{ data: 'eA==', name: 'a.png' }] }, 'sent');
  const body = { ok: false, error_code: 400, description: 'Bad Request: no' };
  bot.inject({
    fault: { kind: 'refusal', status: 400, body },
    when: (text) => text.startsWith('b'),
    times: 1,
  });
  await send(bot, { edit: bot.sent[0].messageId, text: `${'a'.repeat(1000)}\n\n${'b'.repeat(1000)}` });
  const [{ id, payload }] = await relevo.deadLetters(bot);
  expect(payload.parts_sent).toBe(1);
  await relevo.api('POST', `/v1/dead-letters/${id}/retry`);
  await expect.poll(() => textsTo(bot, user).at(-1)).toBe('b'.repeat(1000));
});
