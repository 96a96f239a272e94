import { describe, expect, it } from 'vitest';
import type { DiscordBot } from '../../apps/simulator/src/index.js';
import { credentialsOf } from '../support/bots.js';
import { ask, eventsAt, receivedBy } from '../support/exchanges.js';
import { context, observedBot, tenantNamed, user } from './shared.js';

describe.concurrent('Discord', () => {
  it('answers a PING and defers a command and a press, then fills in the replies', async () => {
    const handler = await context.relevo.handler(() => ({ replies: [{ text: 'one' }, { text: 'two' }] }));
    const bot = await context.relevo.addBot<DiscordBot>('discord', { routes: [{ http: handler.action }] });
    const ping = bot.ping();
    expect(await ping.accepted).toMatchObject({ ok: true, body: { type: 1 } });
    expect(await bot.forge(ping).accepted).toMatchObject({ status: 401 });
    expect(await bot.say({ user, text: '/go' }).accepted).toMatchObject({ ok: true, body: { type: 5 } });
    expect(await bot.press({ user, value: 'more' }).accepted).toMatchObject({ ok: true, body: { type: 6 } });

    await receivedBy(bot, user, 4);
    expect(bot.sent.map(({ via }) => via)).toEqual(['original', 'follow_up', 'follow_up', 'follow_up']);
    expect((await eventsAt(handler)).map(({ type }) => type)).toEqual(['message', 'button']);
  });

  it('gives each guild to its tenant, and the rest to no one until there is a fallback', async () => {
    const { relevo } = context;
    const bot = relevo.simulate('discord', { limits: false });
    const [first, second, unlisted] = ['1200000000000000001', '1200000000000000002', '1200000000000000003'];
    const shared = {
      ...credentialsOf(bot),
      tenant: 'guild-a',
      guilds: { [first]: 'guild-a', [second]: 'guild-b' },
    };
    await relevo.apply({ tenants: ['guild-a', 'guild-b', 'guild-rest'].map(tenantNamed), bots: [shared] });
    const askIn = (guild?: string) => ask(bot, { user, guild, text: '/hi' });

    expect([await askIn(first), await askIn(second)]).toEqual(['guild-a: /hi', 'guild-b: /hi']);
    for (const guild of [unlisted, undefined]) {
      expect(await bot.say({ user, guild, text: '/early' }).accepted).toMatchObject({
        ok: true,
        body: { data: { content: expect.stringContaining('not available') } },
      });
    }
    await relevo.apply({ bots: [{ ...shared, fallback_tenant: 'guild-rest' }] });
    expect([await askIn(unlisted), await askIn()]).toEqual(['guild-rest: /hi', 'guild-rest: /hi']);
    expect(bot.sent.filter(({ text }) => text.includes('/early'))).toEqual([]);
  });

  it('hands on unknown kinds and interactions with missing fields', async () => {
    const { bot, handler } = await observedBot<DiscordBot>('discord');
    const interactions = [{ id: '1', type: 99 }, { type: 2 }, { id: '2', type: 3, data: 'none', member: 7 }];
    for (const interaction of interactions) bot.post(interaction);
    expect(await eventsAt(handler, 3)).toEqual(
      expect.arrayContaining(interactions.map((raw) => expect.objectContaining({ type: 'other', raw }))),
    );
  });
});
