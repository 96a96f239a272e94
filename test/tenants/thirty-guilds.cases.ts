import { describe, expect, it } from 'vitest';
import type { DiscordBot } from '../../apps/simulator/src/index.js';
import { credentialsOf, range, textsTo } from '../support/bots.js';
import { replying } from '../support/handled-bot.js';
import { latch } from '../support/latch.js';
import { until } from '../support/until.js';
import { context, itemsAt, user } from './shared.js';

const FLOOD = { events: 100, sends: 500, channels: 50 };

const members = range(30).map((index) => ({
  id: `club-${String(index).padStart(2, '0')}`,
  guild: String(5000 + index),
  chat: String(6000 + index),
}));

describe('one Discord bot, 30 guilds and 30 tenants', () => {
  it('serves every tenant while one floods the handler and the shared limit, and keeps them apart', async () => {
    const { relevo } = context;
    const [flooder, ...others] = members;
    const bot = relevo.simulate<DiscordBot>('discord', { limits: false });
    const jam = latch();
    const handler = await relevo.handler(async ({ tenant_id, vars }) => {
      if (tenant_id === flooder.id) return jam.opened.then(() => undefined);
      return { ...replying(`hello from ${vars.name}`), state: { of: tenant_id } };
    });
    const sharedBot = (per_second: number) => ({
      ...credentialsOf(bot),
      tenant: 'clubs',
      limits: { per_second },
      guilds: Object.fromEntries(members.map(({ guild, id }) => [guild, id])),
    });
    await relevo.apply({
      handlers: [{ id: 'club-logic', ...handler.action, typing: false, tenants: [] }],
      profiles: [{ id: 'club', routes: [{ handler: 'club-logic' }] }],
      tenants: [{ id: 'clubs' }, ...members.map(({ id }) => ({ id, extends: 'club', vars: { name: id } }))],
      bots: [sharedBot(20)],
    });
    const keys = new Map(
      await Promise.all(members.map(async ({ id }) => [id, (await relevo.keyFor(id)).api] as const)),
    );
    const send = async (id: string, chat_id: string, text: string) => {
      const { status } = await keys.get(id)!('POST', '/v1/messages', { bot_id: bot.name, chat_id, text });
      expect(status).toBe(202);
    };

    // Each of the flooder's channels is heard from first, so that no send has to ask where it lies.
    const floodChat = (index: number) => String(7000 + (index % FLOOD.channels));
    await Promise.all(
      range(FLOOD.events).map(
        (index) =>
          bot.say({ user: user + index, guild: flooder.guild, chat: floodChat(index), text: '/spam' })
            .accepted,
      ),
    );
    await until('the flooder has all of its concurrency', () => handler.running === 64);
    for (const { guild, chat } of others) bot.say({ user, guild, chat, text: '/hello' });
    await until('the others are answered', () => others.every(({ chat }) => bot.sentTo(chat).length === 1));
    expect(handler.running).toBe(64);

    // Slowly, so that the flood still waits however long it takes to send.
    await relevo.apply({ bots: [sharedBot(1)] });
    await Promise.all(
      range(FLOOD.channels).map(async (index) => {
        for (const _ of range(FLOOD.sends / FLOOD.channels))
          await send(flooder.id, floodChat(index), 'flood');
      }),
    );
    const floodedAt = new Date();
    await Promise.all(others.map(({ id, chat }) => send(id, chat, `news of ${id}`)));
    const stored =
      'SELECT DISTINCT tenant_id FROM outbound_sender.inbox WHERE bot_id = $1 AND chat_id = ANY ($2) AND accepted_at > $3';
    await until(
      'the others are in lanes',
      async () =>
        (await relevo.sql(stored, [bot.name, others.map(({ chat }) => chat), floodedAt])).length ===
        others.length,
    );
    const askedAt = bot.sequence;
    await relevo.apply({ bots: [sharedBot(20)] });
    await until('the others have sent', () => others.every(({ chat }) => bot.sentTo(chat).length === 2));
    const servedAt = Math.max(...others.map(({ chat }) => bot.sentTo(chat)[1].sequence));
    const floodUpTo = (last: number) =>
      bot.sent.filter(({ text, sequence }) => text === 'flood' && sequence <= last).length;
    // First come, first served would have let all the rest of the flood go ahead.
    expect(FLOOD.sends - floodUpTo(askedAt)).toBeGreaterThan(100);
    expect(floodUpTo(servedAt) - floodUpTo(askedAt)).toBeLessThan(50);

    jam.open();
    await relevo.apply({ bots: [sharedBot(10_000)] });
    await expect.poll(() => floodUpTo(Infinity)).toBe(FLOOD.sends);
    await expect.poll(() => handler.callsWith('/spam').length).toBe(FLOOD.events);

    await Promise.all(
      others.map(async ({ id, guild, chat }, index) => {
        const api = keys.get(id)!;
        expect(textsTo(bot, chat)).toEqual([`hello from ${id}`, `news of ${id}`]);
        const lists = [
          'tenants',
          'bots',
          'conversations',
          `events?chat_id=${chat}`,
          `messages?chat_id=${chat}`,
        ];
        const seen = await Promise.all(lists.map((list) => itemsAt(api, `/v1/${list}`)));
        expect(seen.map((items) => items.length)).toEqual([1, 1, 1, 1, 2]);
        expect(seen[1][0].guilds).toEqual({ [guild]: id });
        expect(new Set(JSON.stringify(seen).match(/club(s|-\d+)/g))).toEqual(new Set([id]));
        const neighbour = others[(index + 1) % others.length];
        expect(await itemsAt(api, `/v1/messages?chat_id=${neighbour.chat}`)).toEqual([]);
      }),
    );
  });

  it('has an example that applies', async () => {
    const result = await context.relevo.cli(['apply', '-f', 'examples/thirty-guilds.yaml'], {
      CLUB_HANDLER_SECRET: 'whsec_a2V5',
      DISCORD_APPLICATION_ID: '1100000000000000099',
      DISCORD_PUBLIC_KEY: 'a'.repeat(64),
      DISCORD_TOKEN: 'example',
    });
    expect(result).toMatchObject({ code: 0, stderr: '', stdout: expect.stringContaining('chess') });
  });
});
